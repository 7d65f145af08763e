"""Write a bot for Arena: import `Game` from the module named after the game."""
