"""Finds people's names and street addresses in prose."""
