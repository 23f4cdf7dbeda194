"""One character to a file, with their trait in a script of the same name."""
