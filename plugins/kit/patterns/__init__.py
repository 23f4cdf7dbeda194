"""Bullet patterns: verbs that change a shot in flight.

Each changes what it finds of a shot's `speed`, `angle` and velocity, so they add up with each other
and with whatever else steers. All three are those of the coming tick as a whole: their means.
"""
