"""New levels for any game that has them as data: designed, checked, played, and saved."""
