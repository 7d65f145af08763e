"""Launch, pipes, clocks, limits and the sandbox. Knows no game."""
