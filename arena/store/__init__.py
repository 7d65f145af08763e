"""What a run keeps on disk: its database, its records and the versions of its bots."""
