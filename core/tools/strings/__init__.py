"""Finds the English that players read in a pack or plugin, for `mod strings`."""
