"""The query service: HTTP, the recall topic and the review console."""
