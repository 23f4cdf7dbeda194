"""The horde workload, written for what people would otherwise use."""
