"""Seeds that tell nothing about one another."""

import os
from hashlib import blake2b

_EMPTY_HASH = blake2b(digest_size=8)  # a copy is quicker than a new one, and a quick match needs six


def draw_seed(bits: int = 53) -> int:
    """A secret seed. Any JSON reader holds 53 bits exactly."""
    return int.from_bytes(os.urandom(8)) >> (64 - bits)


def derive_seed(seed: int, purpose: str, bits: int = 53) -> int:
    """The seed for one use of another, such as `dice` or `match 12`. It cannot be traced back."""
    hashed = _EMPTY_HASH.copy()
    hashed.update(f"{seed} {purpose}".encode())
    return int.from_bytes(hashed.digest()) >> (64 - bits)
