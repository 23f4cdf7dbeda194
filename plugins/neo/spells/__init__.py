"""The spells that the sorcerers teach."""
