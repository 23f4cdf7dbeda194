"""Named sets of packs, and the lock files and bundles that pass them between players."""
