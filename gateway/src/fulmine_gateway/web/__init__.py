"""The HTTP side: login, API and dashboard."""
