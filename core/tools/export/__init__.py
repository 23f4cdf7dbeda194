"""Makes a program that needs no Python, with PyInstaller."""

from pathlib import Path


def hook_dirs() -> list[str]:
    """What the entry point `pyinstaller40` names."""
    return [str(Path(__file__).with_name("hooks"))]
