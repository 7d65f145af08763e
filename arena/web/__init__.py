"""What the viewer and the contest both serve with."""
