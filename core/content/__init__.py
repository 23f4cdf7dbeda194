"""Content files to typed definitions: extends, patches, and who set what."""
