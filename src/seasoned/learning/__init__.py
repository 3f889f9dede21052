"""The use cases: learn, recall, review, regrade, replay, and the owner's controls."""
