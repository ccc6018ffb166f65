"""The gateway that verifies, stores and shows what Fulmine nodes send."""
