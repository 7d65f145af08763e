"""`--referee`: matches that another program plays. It starts the bots itself, and prints the result."""
