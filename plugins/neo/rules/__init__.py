"""The rules of Neo, each a verb that any mode can take on."""
