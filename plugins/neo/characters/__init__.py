"""Neo's characters."""
