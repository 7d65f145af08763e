"""What Arena knows about Catan before it loads the rules: its options, built-ins and capabilities."""

from arena.games.catan.options import Options
from arena.games.interface import Builtin, Game, Probe


def _builtin(name: str, alias: str, summary: str, arguments: str = "") -> Builtin:
    create = f"arena.bots.catan.create:{name.replace('-', '_')}"
    return Builtin(
        name, summary, create, (alias,), arguments, interactive=name == "human", quick=name in _QUICK
    )


_QUICK = ("random", "weighted", "points", "value")
_SEARCH = "[DEPTH=2][:PRUNE=false][:WEIGHT=VALUE...]"

GAME = Game(
    name="catan",
    summary="Settlers of Catan: settle, trade and build to ten points, with hidden cards",
    rules_version=1,
    seats=range(2, 5),
    options=Options,
    start="arena.games.catan.hosting.match:CatanMatch",
    serve="arena.games.catan.hosting.serving:serve",
    chance=True,
    builtins=(
        _builtin("random", "R", "At random, offers of one card for one included"),
        _builtin("weighted", "W", "At random, favouring cities, then settlements, then development cards"),
        _builtin("points", "VP", "For the most points right away"),
        _builtin("value", "F", "For the best value one move ahead", "[WEIGHT=VALUE...]"),
        _builtin("playouts", "G", "The action that wins most random playouts", "[PLAYOUTS=25]"),
        _builtin("mcts", "M", "Monte Carlo tree search", "[SIMULATIONS=100][:PRUNE=false]"),
        _builtin("alphabeta", "AB", "Expectiminimax on the value of @value", _SEARCH),
        _builtin("own-turn", "SAB", "The same search, within its own turn", _SEARCH),
        Builtin(
            "champion",
            "The strongest: searches sampled hidden cards with a value learned by self-play",
            "arena.bots.catan.champion.player:create",
            arguments="[BUDGET=40000][:WEIGHTS]",
            trainer="arena.learn.catan.champion_training:ChampionTrainer",
            revised="0.2.0",
        ),
        _builtin("human", "H", "You, at the terminal"),
    ),
    probes=(
        Probe("two players, from the first seat", 2, 0, {"turn_limit": 80}),
        Probe("the last of four seats", 4, 3, {"turn_limit": 120}),
        Probe(
            "a map without ports, and without trades",
            3,
            1,
            {"map": "MINI", "player_trades": False, "turn_limit": 80},
        ),
        Probe("discards at every 7", 4, 2, {"discard_limit": 1, "friendly_robber": True, "turn_limit": 100}),
        Probe("a long game, with development cards", 2, 1, {"vps_to_win": 15, "turn_limit": 400}),
    ),
    each_move="arena.games.catan.hosting.match:CatanMatch.each_ply",
    write_journal="arena.games.catan.hosting.journal:write",
    read_journal="arena.games.catan.hosting.journal:read",
    renderer="arena.games.catan.display:renderer.js",
    starters="arena.kits:starter_bots/catan",
    player="arena.games.catan:Player",
    public_stop="arena.games.catan.display.stops:is_public",
    stops_public_since=2,
    dataset="arena.learn.catan.dataset:CatanRows",
    encoding="arena.learn.catan.encoding:CatanEncoding",
    positions=("arena.games.catan:Game",),
    picklable=True,
)
