"""The kit and the stock games. Each package here is found and loaded as a plugin."""
