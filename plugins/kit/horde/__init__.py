"""What keeps a long run changing: announced attacks, elites, levels of danger and landmarks."""
