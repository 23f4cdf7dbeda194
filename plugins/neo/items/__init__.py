"""Neo's items."""
