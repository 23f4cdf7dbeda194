"""Window, input, drawing, sound and menus. It reads the world and never changes it."""

from prismcade.core.content.pygame_ce import check_pygame

check_pygame()
