"""Prints the table of docs/figures/catan.md: `python -m bench.ladder_catan`."""

from arena.games.catan import Game
from arena.stats.intervals import wilson

GAMES = {"R": 1000, "VP": 1000, "W": 1000, "M:100": 40, "G:10": 40, "F": 1000}
GAMES |= {"SAB:2": 1000, "AB:2:true": 1000, "AB:2": 1000, "AB:3": 1000}
TABLES = {"one `@R`": ["R"], "one `@F`": ["F"], "three `@F`": ["F"] * 3}


def win_rate(name: str, rivals: list[str], games: int) -> str:
    """Each game has its own seed, and the bot moves on a seat a game. A draw is not a win."""
    wins = 0
    for seed in range(games):
        seat = seed % (len(rivals) + 1)
        wins += Game([*rivals[:seat], name, *rivals[seat:]], seed, player_trades=False).play() == seat
    rate = wilson(wins / games, games)
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def main() -> None:
    print(f"| Bot | Games a cell | {' | '.join(f'Against {title}' for title in TABLES)} |")
    print("|---|--:|" + "---|" * len(TABLES))
    for name, games in GAMES.items():
        cells = [win_rate(name, rivals, games) for rivals in TABLES.values()]
        print(f"| `@{name}` | {games:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
