"""The stock mod packs."""
