"""Logs, metrics and traces. None of them may carry an event's text."""
