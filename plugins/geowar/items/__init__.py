"""One item to a file, with a script of the same name if it changes a rule."""
