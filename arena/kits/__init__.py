"""What `arena new` copies. `sdk` and `starter_bots` link to the folders of those names at the top."""
