"""The vocabulary of scripts: plain functions whose first argument is the entity."""
