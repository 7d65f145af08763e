"""Redaction: cutting a match down to what the owner of some seats may see."""

from collections.abc import Callable, Collection, Sequence

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from arena.games.interface import Fault, load
from arena.games.record import Record, Reply, Step
from arena.games.registry import find_game, game_names
from arena.games.scene import Scene, difference, patched
from arena.games.small import match as small

HIDDEN_SEED = -1
PublicStop = Callable[[Scene, Sequence[Reply]], bool]


class Redactor:
    """Turns a match's steps, in order, into those that may be shown. `own` is empty for a spectator.

    In a game with a `public_stop`, it can be a secret that a seat was asked at all. This hides whether a seat
    had a choice, by joining steps up to the next prompt that every hand would get, and by leaving out the
    other seats' times.
    """

    def __init__(self, record: Record, own: Collection[int] = ()) -> None:
        self._own = own
        self._is_public = public_stop(record)
        self._hides_times = _has_secret_choices(record)
        self._scene: Scene = msgspec.json.decode(record.scene) if self._is_public else {}
        self._shown = _cut(own, self._scene)
        self._ready: list[Step] = []
        self._held: list[tuple[Step, Scene]] = []  # each with the visible part of the scene after it

    def see(self, step: Step) -> list[Step]:
        """What can be shown now that this step has been played."""
        if self._is_public is None:
            return [Step(step.turn, self._replies(step), _scene_for(self._own, step.changes))]
        is_own = any(reply.seat in self._own for reply in step.replies)
        if is_own or self._is_public(self._scene, step.replies):
            self._merge_held()
        self._scene = patched(self._scene, msgspec.json.decode(step.changes))
        self._held.append((step, _cut(self._own, self._scene)))
        return self.flush() if self._is_public(self._scene, ()) else []

    def flush(self) -> list[Step]:
        """What was held back. Call it only when an own seat is asked, or the match is over."""
        self._merge_held()
        ready, self._ready = self._ready, []
        return ready

    def _replies(self, step: Step) -> list[Reply]:
        return [
            replace(reply, ms=0) if self._hides_times and reply.seat not in self._own else reply
            for reply in _replies_for(self._own, step.replies)
        ]

    def _merge_held(self) -> None:
        if not self._held:
            return
        steps, scenes = zip(*self._held, strict=True)
        before, self._shown, self._held = self._shown, _joined(scenes), []
        replies = [r for step in steps for r in self._replies(step) if r.seat in self._own or r.fault]
        # Worked out afresh and sorted, the patch keeps no trace of the steps that it stands for.
        changes = msgspec.json.encode(difference(before, self._shown), order="sorted")
        self._ready.append(Step(steps[0].turn, replies, Raw(changes)))


def redacted(record: Record, own: Collection[int] = (), *, revealed: bool = False) -> Record:
    """A record for the owner of some seats, without the others' commands, stderr, notes and fault text.

    Unless it is `revealed`, the seed goes too, and the steps are those that a `Redactor` shows. That takes
    them all, from the first.
    """
    players = [
        replace(player, log=None)
        if player.seat in own
        else replace(player, command="", log=None, metrics={}, fault=_without_text(player.fault))
        for player in record.result.players
    ]
    if revealed:
        seed, scene = record.result.seed, record.scene
        steps = [
            replace(step, replies=_replies_for(own, step.replies, revealed=True)) for step in record.steps
        ]
    else:
        seed, scene, redactor = HIDDEN_SEED, _scene_for(own, record.scene), Redactor(record, own)
        steps = [shown for step in record.steps for shown in redactor.see(step)] + redactor.flush()
        if _has_secret_choices(record):
            players = [
                each
                if each.seat in own
                else replace(each, time_ms=None, cpu_seconds=None, peak_memory_mb=None)
                for each in players
            ]
    return replace(
        record,
        result=replace(record.result, seed=seed, replay=None, players=players),
        greetings=_replies_for(own, record.greetings, revealed=revealed),
        scene=scene,
        steps=steps,
        stderr=[text if seat in own else "" for seat, text in enumerate(record.stderr)],
    )


def _has_secret_choices(record: Record) -> bool:
    """Whether it can be a secret that a seat had a choice, which the time that it took would give away."""
    name = record.result.game
    return small.hides_something(record.scene) or (name in game_names() and bool(find_game(name).public_stop))


def public_stop(record: Record) -> PublicStop | None:
    """The game's test of a stop, or None if everybody may know of every stop in this match."""
    if not _has_secret_choices(record):
        return None
    if small.hides_something(record.scene):  # the game's file is not run here, so its scene has to say
        return small.is_public_stop
    game = find_game(record.result.game)
    since = game.stops_public_since
    return None if since is not None and record.version >= since else load(game.public_stop)


def _without_text(fault: Fault | None) -> Fault | None:
    return fault and replace(fault, detail="")


def _replies_for(own: Collection[int], replies: list[Reply], *, revealed: bool = False) -> list[Reply]:
    def public(reply: Reply) -> Reply:
        # An unreadable or illegal line is the text of a fault.
        text = reply.text if revealed and reply.fault is None else None
        return Reply(reply.seat, text, reply.ms, _without_text(reply.fault))

    return [reply if reply.seat in own else public(reply) for reply in replies]


def _scene_for(own: Collection[int], scene: Raw) -> Raw:
    """A scene or a patch without the other seats' secrets."""
    parts: Scene = msgspec.json.decode(scene, type=dict[str, Raw])
    if "private" not in parts:
        return scene
    parts["private"] = msgspec.json.decode(parts["private"]) or {}
    return Raw(msgspec.json.encode(_cut(own, parts)))


def _cut(own: Collection[int], scene: Scene) -> Scene:
    private = scene.get("private", {})
    return {**scene, "private": {str(seat): private[str(seat)] for seat in own if str(seat) in private}}


def _joined(scenes: Sequence[Scene]) -> Scene:
    """The last scene, with the events of them all."""

    def join(parts: Sequence[Scene]) -> Scene:
        return {**parts[-1], "events": [event for part in parts for event in part.get("events", ())]}

    private = {
        seat: join([scene["private"].get(seat, {}) for scene in scenes]) for seat in scenes[-1]["private"]
    }
    return {**join(scenes), "private": private}
