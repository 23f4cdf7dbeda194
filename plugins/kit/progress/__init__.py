"""What carries over between runs: achievements, gold, upgrades, the collection and twists."""
