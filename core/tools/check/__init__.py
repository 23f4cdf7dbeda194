"""`mod check`: validates a pack, and then has bots play all that is in it."""
