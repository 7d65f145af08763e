"""What a contest keeps: its folder, its database, and the events and failures that it reports."""
