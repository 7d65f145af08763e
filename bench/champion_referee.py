"""Runs in a Python that has Catanatron: referees games with one seat played over stdin and stdout.

A line of JSON asks for a game. The seat is then sent the board, a frame for each of its choices, and the
result. A frame holds what is public and the seat's own cards, and nothing else.
"""

import json
import sys
from time import process_time
from typing import Any

from catanatron import Color, Game, Player
from catanatron.players.minimax import AlphaBetaPlayer

RESOURCES = ("WOOD", "BRICK", "SHEEP", "WHEAT", "ORE")
CARDS = ("KNIGHT", "YEAR_OF_PLENTY", "MONOPOLY", "ROAD_BUILDING", "VICTORY_POINT")
KINDS = {
    "BUILD_SETTLEMENT": "SETTLEMENT",
    "BUILD_CITY": "CITY",
    "BUY_DEVELOPMENT_CARD": "BUY_DEV",
    "DISCARD_RESOURCE": "DISCARD",
    "PLAY_KNIGHT_CARD": "KNIGHT",
}
PROMPTS = {
    "BUILD_INITIAL_SETTLEMENT": "SETUP_SETTLEMENT",
    "BUILD_INITIAL_ROAD": "SETUP_ROAD",
    "DISCARD": "DISCARD",
    "MOVE_ROBBER": "ROBBER",
}
TURN_LIMIT = 1000


def send(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


def by_seat(state: Any, key: str) -> list[Any]:
    return [state.player_state[f"P{seat}_{key}"] for seat in range(len(state.colors))]


def held(state: Any, names: tuple[str, ...]) -> list[list[int]]:
    return [
        list(counts) for counts in zip(*(by_seat(state, f"{name}_IN_HAND") for name in names), strict=True)
    ]


def prompt(state: Any) -> str:
    if state.current_prompt.name in PROMPTS:
        return PROMPTS[state.current_prompt.name]
    if state.is_road_building:
        return "FREE_ROAD"
    return "PLAY" if by_seat(state, "HAS_ROLLED")[state.current_player_index] else "ROLL"


def text(state: Any, action: Any) -> str:
    """The action as Arena spells it."""
    kind, value = action.action_type.name, action.value
    if kind == "BUILD_ROAD":
        return f"ROAD {min(value)} {max(value)}"
    if kind == "MOVE_ROBBER":
        victim = "" if value[1] is None else f" {state.colors.index(value[1])}"
        return f"ROBBER {state.board.map.land_tiles[value[0]].id}{victim}"
    if kind == "MARITIME_TRADE":
        return f"BANK_TRADE {value[0]} {value[:4].count(value[0])} {value[4]}"
    if kind == "PLAY_YEAR_OF_PLENTY":
        return " ".join(["YEAR_OF_PLENTY", *sorted(value, key=RESOURCES.index)])
    word = KINDS.get(kind, kind.removeprefix("PLAY_"))
    return word if value is None or kind in ("ROLL", "BUY_DEVELOPMENT_CARD") else f"{word} {value}"


class Outsider(Player):  # type: ignore[misc]
    """`tick` plays every ply of the game, so as to note what this seat sees of it."""

    def __init__(self) -> None:
        super().__init__(Color.RED)
        self.plies: list[dict[str, Any]] = []

    def decide(self, game: Any, playable_actions: list[Any]) -> Any:
        if len(playable_actions) == 1:
            return playable_actions[0]
        state, seat = game.state, game.state.current_player_index
        actions = {text(state, action): action for action in playable_actions}
        frame = {
            "plies": self.plies,
            "prompt": prompt(state),
            "legal": list(actions),
            "hand": held(state, RESOURCES)[seat],
            "cards": held(state, CARDS)[seat],
            "hand_sizes": [sum(hand) for hand in held(state, RESOURCES)],
            "points": by_seat(state, "VICTORY_POINTS"),
            "road_lengths": by_seat(state, "LONGEST_ROAD_LENGTH"),
            "has_road": by_seat(state, "HAS_ROAD"),
        }
        send(frame)
        self.plies = []
        return actions[input()]

    def tick(self, game: Any) -> None:
        state = game.state
        ply = {"seat": state.current_player_index, "prompt": prompt(state)}
        before = held(state, RESOURCES)
        action, result = game.play_tick()
        ply["action"] = text(state, action)
        kind = ply["action"].split()[0]
        if kind in ("ROLL", "MONOPOLY"):
            pairs = zip(before, held(state, RESOURCES), strict=True)
            ply["changes"] = [[new - old for old, new in zip(*pair, strict=True)] for pair in pairs]
        robbed = kind == "ROBBER" and action.value[1] == self.color
        if kind == "ROLL" or robbed or action.color == self.color:
            ply["outcome"] = result
        self.plies.append(ply)


class TimedAlphaBeta(AlphaBetaPlayer):  # type: ignore[misc]
    seconds = 0.0

    def decide(self, game: Any, playable_actions: list[Any]) -> Any:
        started = process_time()
        action = super().decide(game, playable_actions)
        self.seconds += process_time() - started
        return action


def play(players: int, seed: int) -> None:
    outsider = Outsider()
    enemies = [TimedAlphaBeta(color, 2) for color in Color if color != outsider.color][: players - 1]
    game = Game([outsider, *enemies], seed=seed)
    state, layout = game.state, game.state.board.map
    seat = state.colors.index(outsider.color)
    tiles = [layout.tiles_by_id[tile] for tile in range(len(layout.tiles_by_id))]
    resources, numbers = [tile.resource or "DESERT" for tile in tiles], [tile.number or 0 for tile in tiles]
    ports = [layout.ports_by_id[port].resource or "ANY" for port in range(len(layout.ports_by_id))]
    send({"seat": seat, "board": [resources, numbers, ports]})
    while game.winning_color() is None and state.num_turns < TURN_LIMIT:
        outsider.tick(game)
    result = {
        "seat": seat,
        "won": game.winning_color() == outsider.color,
        "points": by_seat(state, "ACTUAL_VICTORY_POINTS"),
        "turns": state.num_turns,
        "enemy_seconds": sum(enemy.seconds for enemy in enemies) / len(enemies),
    }
    send({"result": result})


if __name__ == "__main__":
    for line in sys.stdin:
        play(**json.loads(line))
