"""Who is in play: the columns, the handles on them, stats, spawning and queries."""
