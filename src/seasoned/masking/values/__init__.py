"""Finds values by their own form and the words beside them: dates, numbers, codes, secrets."""
