"""One weapon to a file, with a script of the same name if it has a twist."""
