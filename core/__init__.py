"""The framework. It knows no game, enemy, colour rule or weapon."""
