"""The stages: each is a folder with its mode, map, tiles, enemies and landmarks."""
