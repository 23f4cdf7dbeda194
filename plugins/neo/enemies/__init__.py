"""Neo's enemies."""
