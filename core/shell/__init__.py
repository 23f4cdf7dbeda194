"""Window, input, drawing, sound and menus. It reads the world and never changes it."""
