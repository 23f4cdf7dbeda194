"""The launcher's screens: games, scores, replays, mods and settings."""
