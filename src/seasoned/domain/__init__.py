"""Events, the roster, episodes and their rules. Nothing here does I/O."""
