"""The viewer and the contest daemon."""
