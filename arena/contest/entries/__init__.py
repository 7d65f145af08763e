"""Who takes part: entrants, their bots, and the building of what they upload."""
