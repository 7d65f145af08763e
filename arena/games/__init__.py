"""Rules and views: no I/O, no clock, no processes."""
