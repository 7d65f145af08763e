//! A Halite III bot that mines, avoids collisions and brings its cargo home.

use std::collections::HashSet;

use arena_sdk::halite::{Direction, Game, Position, Ship};

const WORTH_MINING: i32 = 50;
const SIGHT: i32 = 4;

fn richest_nearby(game: &Game, ship: Ship) -> Position {
    let (mut best, mut best_worth) = (ship.position, 0);
    for x in ship.position.x - SIGHT..=ship.position.x + SIGHT {
        for y in ship.position.y - SIGHT..=ship.position.y + SIGHT {
            let cell = Position { x, y };
            let worth = game.map.halite(cell) / (1 + game.map.distance(ship.position, cell));
            if worth > best_worth && !game.map.is_occupied(cell) {
                (best, best_worth) = (cell, worth);
            }
        }
    }
    best
}

/// Heads for a cell. A blocked ship sometimes steps aside, so that two do not wait for each other.
fn travel(game: &mut Game, ship: Ship, target: Position) {
    if game.navigate(ship, target) == Direction::Still {
        if let Some(&aside) = Direction::CARDINALS.get((game.turn + ship.id) as usize % 7) {
            game.navigate(ship, game.map.step(ship.position, aside));
        }
    }
}

fn command(game: &mut Game, ship: Ship, homeward: &mut HashSet<i32>) {
    let home = game.me().shipyard;
    let distance = game.map.distance(ship.position, home);
    let closing_time = game.turns_left() < distance + game.me().ships.len() as i32;
    if distance == 0 {
        homeward.remove(&ship.id);
    } else if closing_time || ship.cargo >= game.constants.max_cargo * 9 / 10 {
        homeward.insert(ship.id);
    }

    if closing_time && distance == 1 {
        // Ships that collide on their own shipyard still deliver their cargo.
        game.move_ship(ship, game.map.directions(ship.position, home)[0]);
    } else if homeward.contains(&ship.id) {
        travel(game, ship, home);
    } else if !closing_time && game.map.halite(ship.position) < WORTH_MINING {
        travel(game, ship, richest_nearby(game, ship));
    }
}

fn main() {
    let mut game = Game::init("starter");
    let mut homeward = HashSet::new();
    while game.next_turn() {
        for ship in game.my_ships() {
            command(&mut game, ship, &mut homeward);
        }
        let worth_buying =
            game.turn <= game.turns_left() && game.me().bank >= game.constants.ship_cost;
        if worth_buying && game.map.is_safe(game.me().shipyard) {
            game.spawn();
        }
        game.end_turn();
    }
}
