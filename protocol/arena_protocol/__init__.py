"""Bytes to values and back, for both ends of the wire. No I/O, and only the standard library."""
