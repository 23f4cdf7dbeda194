"""What touches what, and what comes of it: contacts, hits, hit cooldowns and death."""
