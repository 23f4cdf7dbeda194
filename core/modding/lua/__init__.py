"""Lua scripts in mod packs. lupa is imported only when a run has a mod with Lua."""
