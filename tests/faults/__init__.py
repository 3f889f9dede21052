"""Real processes through crashes and outages. `python -m tests.faults` runs a full round."""
