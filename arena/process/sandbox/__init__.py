"""Confining a bot.

The arena's process draws up a `Plan` (`planner`, from `runtimes`, `contents` and `seccomp`). A warden carries
it out (`cell`, with `bubblewrap` or `landlock`), and those modules import as little as a warden does.
"""
