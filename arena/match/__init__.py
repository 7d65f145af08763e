"""The referee, results and records. Knows no particular game."""
