"""The bosses. Each has its figures and tuning in a TOML file, and its fight in Python beside it."""
