"""The framework. It knows no game, enemy, colour rule or weapon."""

from prismcade.core import garbage

garbage.starting()
