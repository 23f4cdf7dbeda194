"""Definitions, values and events: plain data that every other part shares."""
