"""The dashboard in Chromium. It is a package so that its modules share one browser."""
