"""The matches: their queue, the ladder and tournaments that fill it, and the results."""
