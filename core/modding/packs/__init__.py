"""Mod packs: reading, ordering and installing them."""
