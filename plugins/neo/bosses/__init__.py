"""Neo's bosses."""
