"""Benchmarks against peers, and soaks. `python -m bench --help` lists them."""
