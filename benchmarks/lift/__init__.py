"""What a memory adds to a real model on the multi-turn tasks of BFCL."""
