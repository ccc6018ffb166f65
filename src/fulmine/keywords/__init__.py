"""Keyword spotting on the host: sound for the ADC, and the labels that come back."""
