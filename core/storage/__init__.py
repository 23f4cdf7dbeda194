"""What a player keeps: settings, scores and replays."""
