"""What tells PyInstaller where a package is."""
