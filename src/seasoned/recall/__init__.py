"""Finding the episodes that bear on a query: vectors, lexical matching and ranking."""
