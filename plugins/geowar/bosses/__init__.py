"""The bosses. Each has its figures in a TOML file, and its fight in the Python file beside it."""
