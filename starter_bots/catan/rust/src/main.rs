//! A Catan bot that gives each legal action a worth, and plays the best.

use arena_sdk::catan::{Action, Game, Tile};

/// In how many of 36 rolls the tile pays.
fn odds(tile: &Tile) -> i32 {
    (6 - (7 - tile.number as i32).abs()).max(0)
}

fn production(game: &Game, node: usize) -> i32 {
    let tiles = game.board.tiles.iter();
    tiles
        .filter(|tile| tile.nodes.contains(&node))
        .map(odds)
        .sum()
}

/// What the robber would cost the others on this tile, less what it would cost this seat.
fn damage(game: &Game, tile: &Tile) -> i32 {
    let owners = tile.nodes.iter().filter_map(|node| {
        game.board
            .settlements
            .get(node)
            .or(game.board.cities.get(node))
    });
    odds(tile)
        * owners
            .map(|&owner| if owner == game.seat { -3 } else { 1 })
            .sum::<i32>()
}

fn worth(game: &Game, action: Action) -> i32 {
    match action {
        Action::City { node } | Action::Settlement { node } => 100 + production(game, node),
        Action::Knight | Action::BuyDev | Action::RoadBuilding => 50,
        Action::Monopoly(_) | Action::YearOfPlenty(..) => 50,
        Action::Road { from, to } => 2 + production(game, from) + production(game, to),
        Action::BankTrade { get, .. } if game.hand[get] == 0 => 1,
        Action::Robber { tile, .. } => damage(game, &game.board.tiles[tile]),
        Action::Discard(resource) => game.hand[resource] as i32,
        _ => 0,
    }
}

fn main() {
    Game::matches("starter", |game| {
        while game.next_turn() {
            // Of equals this takes the first, which passes where passing is allowed.
            let best = game
                .legal
                .iter()
                .min_by_key(|&&action| -worth(game, action));
            game.end_turn(best.expect("a frame lists at least one reply"));
        }
    });
}
