"""One module for each page. Its `show` builds the page, and calls what the matching command calls."""
