"""`play --dev`: saved files take effect in the running game."""
