"""The sandbox, which confines a bot to its own files and processes.

The arena's process draws up a `Plan` (`planner`, from `runtimes`, `contents` and `seccomp`). A supervisor
carries it out (`confinement`, with `bubblewrap` or `landlock`), so those modules import little.
"""
