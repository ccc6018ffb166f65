"""One module per command. Each has `register(app)`, and imports heavy libraries only when run."""
