"""The Frost Citadel."""
