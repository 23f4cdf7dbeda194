"""Reads the files of the Tiled map editor. Only content that names a map imports this."""
