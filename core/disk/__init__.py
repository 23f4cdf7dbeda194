"""Files that outlive crashes and other programs. It knows nothing of what they hold."""
