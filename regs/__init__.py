"""The register description, and the generator that reads it."""
