"""PyInstaller finds these by their names. A plain build and `export` both use them."""
