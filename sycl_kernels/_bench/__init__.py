"""Timing an expression in this library and in its peers, for `bench` and benchmarks/."""
