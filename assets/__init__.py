"""Sprites and sound recipes of the stock games."""
