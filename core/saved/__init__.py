"""The values of saved data, and how two versions are merged. It knows no run and no file."""
