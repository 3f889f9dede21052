"""Converts storage formats 1 and 2, in a migration and at import. Nothing else knows them."""
