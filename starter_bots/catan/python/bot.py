"""A Catan bot that gives each legal action a worth, and plays the best."""

from arena_sdk.catan import Action, Game, Tile

CARD_ACTIONS = {"BUY_DEV", "KNIGHT", "MONOPOLY", "ROAD_BUILDING", "YEAR_OF_PLENTY"}


def damage(game: Game, tile: Tile) -> int:
    """What the robber would cost the others on this tile, less what it would cost this seat."""
    owners = [game.board.owner(node) for node in tile.nodes]
    return tile.pips * sum(-3 if owner == game.seat else 1 for owner in owners if owner is not None)


def site(game: Game, node: int) -> int:
    """The pips of a node, or 0 where a building is too near."""
    nearby = {node, *game.board.neighbors[node]}
    return game.board.pips(node) if all(game.board.owner(other) is None for other in nearby) else 0


def worth(game: Game, action: Action) -> float:
    if action.node is not None:  # a settlement or a city
        return 100 + game.board.pips(action.node)
    if action.kind in CARD_ACTIONS:
        return 50
    if action.edge is not None:
        return 2 + max(site(game, node) for node in action.edge)
    if action.tile is not None:
        return damage(game, game.board.tiles[action.tile])
    if action.kind == "BANK_TRADE":
        return game.hand[action.resources[1]] == 0
    if action.kind == "DISCARD":
        return game.hand[action.resources[0]]
    return 0


def choose(game: Game) -> Action:
    """Of equals this takes the first, which passes where passing is allowed."""
    return max(game.legal, key=lambda action: worth(game, action))


for game in Game.matches("starter"):
    while game.next_turn():
        game.end_turn(choose(game))
