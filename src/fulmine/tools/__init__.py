"""What the kit downloads, builds and runs on the host, and the cache that keeps it."""
