"""Finds values by their place: under a key, in a column, a tag, a flag or a form."""
