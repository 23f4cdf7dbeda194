"""Speed and memory, measured as ratios in one run. docs/performance.md has the method."""
