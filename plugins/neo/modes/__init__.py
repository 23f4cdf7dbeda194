"""Neo's modes."""
