"""Postgres: migrations, named queries, and typed functions over them."""
