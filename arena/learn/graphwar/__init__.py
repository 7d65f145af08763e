"""Training and evaluation of Graphwar's bots."""
