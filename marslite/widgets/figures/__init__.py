"""The book's hands-on figures, one to a file. They need only NumPy, and so run in the page."""
