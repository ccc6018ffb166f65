"""Turns the SystemRDL description into everything that must agree with it."""
