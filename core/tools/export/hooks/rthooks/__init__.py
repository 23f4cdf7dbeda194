"""What runs in a built program, before its script."""
