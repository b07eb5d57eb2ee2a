"""Spreading one batch over several devices."""
