"""Compiled code: its files, its cache, and loading it into this process."""
