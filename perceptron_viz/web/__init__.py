"""Pages for a browser. Python works out every number and mark, and the page draws them."""
