//! Halite III.

mod map;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::process;

pub use map::{Direction, Map, Position, Ship};

use crate::{link, report, Config, Words};

/// The numbers that most bots need. `Game::config` has all of them.
#[derive(Clone, Copy, Debug)]
pub struct Constants {
    /// The number of the last turn.
    pub max_turns: i32,
    /// The price of a ship.
    pub ship_cost: i32,
    /// The price of a dropoff, before the ship's cargo and its cell are taken off.
    pub dropoff_cost: i32,
    /// What a full ship holds.
    pub max_cargo: i32,
    /// A ship mines its cell's halite divided by this, rounded up.
    pub extract_ratio: i32,
    /// Leaving a cell costs its halite divided by this, rounded down.
    pub move_cost_ratio: i32,
    inspired_move_cost_ratio: i32,
    inspiration_enabled: bool,
    inspiration_radius: i32,
    inspiration_ship_count: usize,
}

impl Constants {
    fn new(config: &Config) -> Self {
        Self {
            max_turns: config.require("MAX_TURNS"),
            ship_cost: config.require("NEW_ENTITY_ENERGY_COST"),
            dropoff_cost: config.require("DROPOFF_COST"),
            max_cargo: config.require("MAX_ENERGY"),
            extract_ratio: config.require("EXTRACT_RATIO"),
            move_cost_ratio: config.require("MOVE_COST_RATIO"),
            inspired_move_cost_ratio: config.require("INSPIRED_MOVE_COST_RATIO"),
            inspiration_enabled: config.require("INSPIRATION_ENABLED"),
            inspiration_radius: config.require("INSPIRATION_RADIUS"),
            inspiration_ship_count: config.require("INSPIRATION_SHIP_COUNT"),
        }
    }
}

/// One seat's bank and pieces.
#[derive(Clone, Debug)]
pub struct Player {
    /// From 0.
    pub seat: usize,
    /// The halite that it can spend.
    pub bank: i32,
    /// Where its ships appear.
    pub shipyard: Position,
    /// In no promised order.
    pub ships: Vec<Ship>,
    /// Without the shipyard.
    pub dropoffs: Vec<Position>,
}

impl Player {
    /// The shipyard and the dropoffs.
    pub fn structures(&self) -> impl Iterator<Item = Position> + '_ {
        std::iter::once(self.shipyard).chain(self.dropoffs.iter().copied())
    }
}

enum Order {
    Move(Direction, Position),
    Build,
}

/// One match.
pub struct Game {
    /// Every constant, under its official name.
    pub config: Config,
    /// The constants that most bots need.
    pub constants: Constants,
    /// This bot's seat, from 0.
    pub seat: usize,
    /// From 1.
    pub turn: i32,
    /// By seat.
    pub players: Vec<Player>,
    /// The cells, and what stands on them.
    pub map: Map,
    orders: BTreeMap<i32, Order>,
    spawning: bool,
}

impl Game {
    /// Reads the map and sends the name.
    pub fn init(name: &str) -> Self {
        let game = Self::connect();
        game.ready(name);
        game
    }

    /// Reads the map alone: warm up, then call `ready`. Exits if the arena has hung up.
    pub fn connect() -> Self {
        link::wire();
        Self::read_opening(&mut String::new()).unwrap_or_else(|| process::exit(0))
    }

    /// Sends the name, which starts the game.
    pub fn ready(&self, name: &str) {
        link::send(name);
    }

    /// Waits for the next frame. False once the game is over.
    pub fn next_turn(&mut self) -> bool {
        self.read_frame(&mut String::new()).is_some()
    }

    /// This bot's player.
    pub fn me(&self) -> &Player {
        &self.players[self.seat]
    }

    /// A copy of this bot's ships, so that a loop over them can give orders.
    pub fn my_ships(&self) -> Vec<Ship> {
        self.me().ships.clone()
    }

    /// Turns after this one.
    pub fn turns_left(&self) -> i32 {
        self.constants.max_turns - self.turn
    }

    /// Whether enough enemy ships are near for the ship to mine with a bonus this turn.
    pub fn is_inspired(&self, ship: Ship) -> bool {
        let (Position { x, y }, radius) = (ship.position, self.constants.inspiration_radius);
        let near = (-radius..=radius).flat_map(|dx| {
            let reach = radius - dx.abs();
            (y - reach..=y + reach).map(move |y| Position { x: x + dx, y })
        });
        let enemies = near.filter(|&cell| self.map.has_opponent_of(ship.owner, cell));
        self.constants.inspiration_enabled
            && enemies.count() >= self.constants.inspiration_ship_count
    }

    /// Whether the ship's cargo pays for leaving its cell.
    pub fn can_move(&self, ship: Ship) -> bool {
        let mut ratio = self.constants.move_cost_ratio;
        if ratio != self.constants.inspired_move_cost_ratio && self.is_inspired(ship) {
            ratio = self.constants.inspired_move_cost_ratio;
        }
        ship.cargo >= self.map.halite(ship.position) / ratio
    }

    /// What the bank must hold for `build`.
    pub fn dropoff_cost(&self, ship: Ship) -> i32 {
        (self.constants.dropoff_cost - ship.cargo - self.map.halite(ship.position)).max(0)
    }

    /// Orders a move, safe or not. A later order for a ship replaces an earlier one.
    pub fn move_ship(&mut self, ship: Ship, direction: Direction) {
        let taken = if self.can_move(ship) {
            direction
        } else {
            Direction::Still
        };
        let end = self.map.step(ship.position, taken);
        self.order(ship, Order::Move(direction, end));
        self.map.claim(end);
    }

    /// Moves one safe step toward a cell, or else stays. Returns the direction taken.
    pub fn navigate(&mut self, ship: Ship, target: Position) -> Direction {
        let mut closer = self.map.directions(ship.position, target).into_iter();
        let safe = closer.find(|&way| self.map.is_safe(self.map.step(ship.position, way)));
        let direction = safe
            .filter(|_| self.can_move(ship))
            .unwrap_or(Direction::Still);
        self.move_ship(ship, direction);
        direction
    }

    /// Turns the ship into a dropoff.
    pub fn build(&mut self, ship: Ship) {
        self.order(ship, Order::Build);
    }

    /// Buys a ship. It appears on the shipyard after this turn's moves.
    pub fn spawn(&mut self) {
        self.spawning = true;
        self.map.claim(self.me().shipyard);
    }

    /// Sends this turn's orders. A ship without one stays and mines.
    pub fn end_turn(&self) {
        let mut line = String::from(if self.spawning { "g " } else { "" });
        for (id, order) in &self.orders {
            let _ = match order {
                Order::Move(direction, _) => write!(line, "m {id} {direction} "),
                Order::Build => write!(line, "c {id} "),
            };
        }
        link::send(line.trim_end());
    }

    fn order(&mut self, ship: Ship, order: Order) {
        assert!(ship.owner == self.seat, "{ship:?} is not yours");
        match self.orders.insert(ship.id, order) {
            None => self.map.mark(ship.position).claims -= 1,
            Some(Order::Move(_, end)) => self.map.mark(end).claims -= 1,
            Some(Order::Build) => {}
        }
    }

    fn read_opening(buffer: &mut String) -> Option<Self> {
        let config = Config::parse(link::read_line(buffer)?);
        let constants = Constants::new(&config);
        let [count, seat] = read_numbers(buffer)?;
        let seat = seat as usize;
        report::set_seat(seat);
        let mut players = Vec::new();
        for _ in 0..count {
            let [seat, x, y] = read_numbers(buffer)?;
            players.push(Player {
                seat: seat as usize,
                bank: config.require("INITIAL_ENERGY"),
                shipyard: Position { x, y },
                ships: Vec::new(),
                dropoffs: Vec::new(),
            });
        }
        let [width, height] = read_numbers(buffer)?;
        let mut halite = Vec::new();
        for _ in 0..height {
            halite.append(&mut Words::new(link::read_line(buffer)?).read_all());
        }
        let mut map = Map::new(width, height, halite, seat);
        for player in &players {
            map.cell(player.shipyard).structure_owner = Some(player.seat);
        }
        Some(Self {
            config,
            constants,
            seat,
            turn: 0,
            players,
            map,
            orders: BTreeMap::new(),
            spawning: false,
        })
    }

    fn read_frame(&mut self, buffer: &mut String) -> Option<()> {
        [self.turn] = read_numbers(buffer)?;
        self.orders.clear();
        self.spawning = false;
        self.map.clear_marked();
        for _ in 0..self.players.len() {
            self.read_pieces(buffer)?;
        }
        let [changed] = read_numbers(buffer)?;
        for _ in 0..changed {
            let [x, y, halite] = read_numbers(buffer)?;
            self.map.cell(Position { x, y }).halite = halite;
        }
        Some(())
    }

    fn read_pieces(&mut self, buffer: &mut String) -> Option<()> {
        let [owner, ships, dropoffs, bank] = read_numbers(buffer)?;
        let owner = owner as usize;
        let player = &mut self.players[owner];
        player.bank = bank;
        player.ships.clear();
        for _ in 0..ships {
            let [id, x, y, cargo] = read_numbers(buffer)?;
            let position = Position { x, y };
            let ship = Ship {
                id,
                owner,
                position,
                cargo,
            };
            player.ships.push(ship);
            let cell = self.map.mark(position);
            cell.ship = Some(ship);
            cell.claims = (owner == self.seat).into();
        }
        player.dropoffs.clear();
        for _ in 0..dropoffs {
            let [_, x, y] = read_numbers(buffer)?;
            player.dropoffs.push(Position { x, y });
            self.map.cell(Position { x, y }).structure_owner = Some(owner);
        }
        Some(())
    }
}

fn read_numbers<const N: usize>(buffer: &mut String) -> Option<[i32; N]> {
    Some(Words::new(link::read_line(buffer)?).read_array())
}
