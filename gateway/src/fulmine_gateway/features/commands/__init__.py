"""An application's commands: kept until their node has taken them, and run once."""
