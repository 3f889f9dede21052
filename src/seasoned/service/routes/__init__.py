"""The routes under /api. Each names who may call it by the type of its `caller`."""
