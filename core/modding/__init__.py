"""Python plugins, mod packs and the Lua sandbox."""
