"""Two games of Catan that differ only in what is hidden must send a page the same bytes."""

import json
import random

import msgspec
import pytest
import trio
from msgspec.structs import replace

import arena
from arena.contest.play.live_log import LiveLog
from arena.games.catan.engine.piles import KNIGHT_CARD, one
from arena.games.record import Reply, Step, restart
from arena.viewer.live_server import Viewpoint
from arena.viewer.redaction import redacted
from arena_protocol.catan import CARDS
from tests.scenes import seen_by

VICTORY_POINT = CARDS.index("VICTORY_POINT")


class Twin:
    """Seats 1 and 2 start with extra cards, which the other twin has the other way round."""

    def __init__(self, record, seat, lucky):
        self.match, self.seat, self.steps, self.heard = restart(record), seat, [], []
        seats = self.match.game.state.seats
        for index, card, resource in ((lucky, KNIGHT_CARD, 0), (3 - lucky, VICTORY_POINT, 4)):
            seats[index].cards += one(card)
            seats[index].hand += 3 * one(resource)
        self.record = replace(record, scene=msgspec.Raw(self.match.scene()), steps=self.steps)
        self.scene = json.loads(self.match.scene())

    def logged(self):
        return self.match.game.state.logged

    def legal(self):
        [actor] = self.match.to_move()
        return [move["reply"] for move in self.scene["private"][str(actor)]["prompt"]["legal"]]

    def allows(self, text):
        return self.match.objection(self.match.to_move()[0], text.encode()) is None

    def play(self, text):
        [actor], turn = self.match.to_move(), self.match.turn()
        thought = 1 if actor == self.seat else len(self.legal())
        self.match.advance({actor: text.encode()})
        self.steps.append(Step(turn, [Reply(actor, text, thought)], msgspec.Raw(self.match.changes())))
        self.scene = json.loads(self.match.scene())
        own = self.scene["private"].get(str(self.seat), {"events": []})
        self.heard += [str(event) for event in self.scene["events"] + own["events"]]

    def knowledge(self):
        scene = seen_by(self.seat, self.scene)
        own = scene.get("private", {}).get(str(self.seat), {})
        return sorted(self.heard), scene | {"events": [], "private": own | {"events": []}}


def play_alike(twins, chance):
    """Make the same moves in both for as long as that can be done. Returns how many steps each took."""
    alike = [0, 0]
    while all(twin.match.to_move() and twin.match.turn() < 150 for twin in twins):
        behind, ahead = sorted(twins, key=Twin.logged)
        if behind.logged() < ahead.logged():  # one has a choice where the other had none
            move = str(ahead.match.game.events(behind.logged())[0].action)
            if not behind.allows(move):
                break
            behind.play(move)
            continue
        if behind.knowledge() != ahead.knowledge():
            break
        alike = [len(twin.steps) for twin in twins]
        offer = chance.choice(["OFFER 0 1 0 0 0 1 0 0 0 0", "OFFER 0 0 1 0 0 0 0 0 0 1"])
        moves = [move for move in [*behind.legal(), offer] if behind.allows(move) and ahead.allows(move)]
        if not moves:
            break
        # A robbery soon shows a difference, and roads bring an award.
        liked = [move for move in moves if move.split()[0] == "ROAD" or move.count(" ") == 1]
        move = chance.choice(liked or moves)
        for twin in twins:
            twin.play(move)
    return alike


async def bytes_sent(twin, steps):
    """Each answer to a page that asks again after everything that happens on the server."""
    viewpoint, sent = Viewpoint("person"), []

    async def poll():
        after = json.loads(sent[-1])["cursor"] if sent else ""
        with trio.move_on_after(0):
            sent.append(msgspec.json.encode(await viewpoint.next_feed(after)))

    viewpoint.begin(replace(twin.record, steps=[]), twin.seat)
    for step in twin.steps[:steps]:
        await poll()
        if step.replies[0].seat == twin.seat:
            viewpoint.notify()
            await poll()
        viewpoint.add(step)
    await poll()
    return sent


def logged(twin, steps, path):
    """What the daemon serves its spectators from, after each write."""
    path.touch()
    log, sizes = LiveLog(path), set()
    log.started(twin.match, replace(twin.record, steps=[]))
    for step in twin.steps[:steps]:
        log.stepped(twin.match, step)
        sizes.add(path.stat().st_size)
    return path.read_bytes(), sizes


@pytest.mark.parametrize("seat", [0, None])
@pytest.mark.parametrize("trades", [True, False])
def test_what_is_hidden_changes_no_byte(records, tmp_path, monkeypatch, seat, trades):
    monkeypatch.setattr("secrets.token_hex", lambda _: "name")  # of each step log
    record = arena.load(records["catan"])
    record.options = record.options | {"player_trades": trades}
    record.version = 1  # in later ones, who is asked does not depend on what is hidden
    uneven = 0
    for seed in range(6):
        record.result.seed = seed
        twins = [Twin(record, seat, lucky) for lucky in (1, 2)]
        pairs = list(zip(twins, play_alike(twins, random.Random(seed)), strict=True))
        first, second = (trio.run(bytes_sent, *pair) for pair in pairs)
        assert first == second
        own = [] if seat is None else [seat]
        first, second = (redacted(replace(twin.record, steps=twin.steps[:n]), own) for twin, n in pairs)
        assert msgspec.json.encode(first) == msgspec.json.encode(second)
        if seat is None:
            assert logged(*pairs[0], tmp_path / "log") == logged(*pairs[1], tmp_path / "log")
        asked = [[step.replies[0].seat for step in twin.steps[:n]] for twin, n in pairs]
        uneven += asked[0] != asked[1]
    assert uneven >= 3, "the twins must differ in who was asked when, or the test shows nothing"
