"""Python in the page. `names`, `needs` and `runner` run in the reader's browser."""
