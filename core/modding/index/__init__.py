"""Indexes of packs: the player's sources, downloads, and versions that fit together."""
