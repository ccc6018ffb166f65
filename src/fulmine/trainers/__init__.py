"""One module per `fulmine train` subcommand. Each has `register(app)`, like a command."""
