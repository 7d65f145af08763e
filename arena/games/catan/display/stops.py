"""Which boundaries between steps everybody may know of: the descriptor's `public_stop`.

In a version 1 record, play stops only for a choice, so a stop before a roll shows a playable card, and one at
an offer shows that the seat can pay. Later matches stop on public facts alone: see `legal.is_asked`.
"""

from collections.abc import Sequence

from arena.games.record import Reply
from arena.games.scene import Scene
from arena_protocol.catan import Action

# At these prompts the cards in hand decide whether there is a choice, and these moves are forced if not.
_PROMPTS = ("ROLL", "PLAY", "ANSWER", "DISCARD")
_FORCED = ("ROLL", "END_TURN", "REJECT", "DISCARD")


def is_public(scene: Scene, replies: Sequence[Reply]) -> bool:
    """Whether the stop at a scene follows from public facts. `replies` is empty until they have come."""
    prompts = (own["prompt"] for own in scene["private"].values() if "prompt" in own)
    is_certain = any(prompt["kind"] not in _PROMPTS or prompt["offers"] for prompt in prompts)
    return is_certain or any(map(_shows_choice, replies))


def _shows_choice(reply: Reply) -> bool:
    return reply.text is None or reply.fault is not None or Action(reply.text).kind not in _FORCED
