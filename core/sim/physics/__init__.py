"""The compiled kernel and its wrapper: arrays in, arrays out."""
