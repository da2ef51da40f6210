"""Python in the page. `needs` and `runner` run in the reader's browser, and the rest builds it."""
