"""What `arena new` copies: the starter bots and the SDKs."""
