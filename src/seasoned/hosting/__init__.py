"""What the two production processes share: their web server, their probes, and how they end."""
