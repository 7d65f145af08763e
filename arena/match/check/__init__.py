"""`arena check`: short matches that find what is wrong with a bot's use of the wire."""
