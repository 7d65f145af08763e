"""Logs all that the SDK read, and uses every way to answer. The other reporters do the same."""

import sys

from arena_sdk import catan, graphwar, halite, small


def words(part):
    if isinstance(part, dict):
        return words([*part.values()])
    if isinstance(part, list | tuple):
        return [word for each in part for word in words(each)]
    return ["-" if part is None else str(part).lower() if isinstance(part, bool) else str(part)]


def say(game, *parts):
    game.log(*words(parts))


def annotate(game):
    print("stray")
    game.note('a "quote", a \\, a\nbreak and an é')
    game.note("node", (7,), "red")
    game.note("", (-1.5, 2), "#e69f00")
    game.metric("depth", 0.25)


def digest(cells):
    total = 0
    for cell in [(x, y) for y in range(-1, cells.height + 1) for x in range(-1, cells.width + 1)]:
        ship, owner = cells.ship_at(cell), cells.structure_owner(cell)
        values = [cells[cell], ship.id + 1 if ship else 0, 0 if owner is None else owner + 1]
        for value in [*values, cells.is_occupied(cell), cells.is_claimed(cell), cells.is_safe(cell)]:
            total = (total * 31 + value) % 1_000_003
    return total


def order(game, ship):
    target = (3 * game.turn - 5 * ship.id, 7 * ship.id - game.turn)
    state = [game.is_inspired(ship), game.can_move(ship), game.dropoff_cost(ship)]
    way = [game.map.distance(ship.position, target), game.map.directions(ship.position, target)]
    say(game, "ship", ship.id, state, game.map.wrap(target), way)
    game.move(ship, halite.DIRECTIONS[ship.id % 4])
    if (ship.id + game.turn) % 5 == 0:
        game.build(ship)
    elif (ship.id + game.turn) % 5 > 1:
        say(game, "goes", game.navigate(ship, target))


def play_halite():
    game = halite.Game.init()
    keys = ("NEW_ENTITY_ENERGY_COST", "DROPOFF_COST", "MAX_ENERGY", "EXTRACT_RATIO", "MOVE_COST_RATIO")
    prices = [game.constants[key] for key in keys]
    say(game, "setup", game.seat, game.map.width, game.map.height, game.me.bank, game.max_turns, prices)
    annotate(game)
    game.ready("reporter")
    while game.next_turn():
        for player in game.players:
            ships = [(s.id, s.owner, s.position, s.cargo) for s in player.ships]
            say(game, "player", player.seat, player.bank, player.structures, "ships", ships)
        game.map.claim((game.turn, -1))
        for ship in game.me.ships:
            order(game, ship)
        if game.turn % 3 == 0:
            game.spawn()
        say(game, "turn", game.turn, game.turns_left, digest(game.map))
        game.end_turn()


def opening(game):
    config = game.config
    limits = [config["options"]["turn_limit"], config["turn_timeout"], config["init_timeout"]]
    say(game, "opening", game.players, game.seat, config["seed"], limits)
    annotate(game)


def describe(action, outcome=()):
    """The kind, the numbers, then the names."""
    kind, *rest = [*action.split(), *words(outcome)]
    return [kind, sorted(rest, key=lambda word: not word.isdigit())]


def catan_frame(game):
    table = [game.deck_size, game.robber, game.longest_road, game.largest_army]
    say(game, "turn", game.turn, game.current, game.prompt, game.offers_left, game.discards_left, table)
    offer = [game.open_offer.give, game.open_offer.get] if game.open_offer else [0] * 10
    say(game, "counts", game.hand, game.cards, game.bank, offer, game.hand["WHEAT"], game.cards["MONOPOLY"])
    say(game, "seats", [(s.points, s.hand_size, s.card_count, s.knights, s.road_length) for s in game.seats])
    names = ("settlements", "cities", "roads")
    say(game, [(name, sorted(getattr(game.board, name).items())) for name in names])
    say(game, "events", [(e.seat, describe(e.action or e.kind, e.outcome or ())) for e in game.events])
    say(game, "legal", [describe(action) for action in game.legal])


def play_catan(game):
    opening(game)
    resources = {name: name for name in catan.RESOURCES}
    for tile in game.board.tiles:
        say(game, "tile", tile.id, resources.get(tile.resource), tile.number, tile.cube, tile.nodes)
    for port in game.board.ports:
        say(game, "port", port.id, resources.get(port.resource), port.nodes)
    while game.next_turn():
        catan_frame(game)
        if game.offers_left > 0 and game.turn % 2 == 0:
            game.offer({"WOOD": 2}, {"ORE": 1})
        else:
            game.end_turn(game.legal[game.turn % len(game.legal)])
    catan_frame(game)
    say(game, "end", game.ranks, game.scores)


def play_graphwar(game):
    opening(game)
    obstacles = [(o.x, o.y, o.radius, o.height) for o in game.obstacles]
    say(game, "rules", game.mode, game.max_jump, game.turn_limit, obstacles)
    while game.next_turn():
        sides = [[(s.id, s.x, s.y) for s in side] for side in ([game.shooter], game.allies, game.enemies)]
        say(game, "turn", game.turn, sides[0], "allies", sides[1], "enemies", sides[2])
        say(game, "craters", [(c.x, c.y, c.radius) for c in game.craters])
        say(game, "shots", [(s.mine, s.end, s.x, s.y) for s in game.shots])
        game.note("shooter", (game.shooter.x, game.shooter.y))
        if game.turn % 3 == 0:
            game.end_turn("x/2")
        else:
            game.end_turn("x/2", jump=(2.5, 0.00001), angle=-30, back=True)
    say(game, "end", game.ranks, game.scores)


def play_small(game):
    if "title" in game.config["options"]:
        game.note(game.config["options"]["title"])
    opening(game)
    while game.next_turn():
        for title, text in (("board", game.board), ("private", game.private)):
            say(game, title, "[" + text.replace("\n", "|").replace(" ", "_") + "]")
        say(game, "played", [(seat, f"[{move}]") for seat, move in game.played])
        say(game, "moves", [f"[{move}]" for move in game.moves])
        say(game, "observation", game.observation, "actions", game.actions)
        game.end_turn(game.moves[-1])
    say(game, "end", game.ranks, game.scores)


if sys.argv[1] == "halite":
    play_halite()
else:
    games = {
        "catan": (catan, play_catan),
        "graphwar": (graphwar, play_graphwar),
        "small": (small, play_small),
    }
    module, play = games[sys.argv[1]]
    for match in module.Game.matches("reporter"):
        play(match)
