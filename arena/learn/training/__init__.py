"""`arena train`: one driver for every built-in that learns. A game supplies a `Trainer`."""
