"""Each speed figure beside its baseline, on real servers and real processes."""
