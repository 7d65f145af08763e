//! The wrapping map, and what stands on it.

use std::fmt;

use crate::Place;

/// A cell. The map wraps any position that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    /// Grows to the east.
    pub x: i32,
    /// Grows to the south.
    pub y: i32,
}

impl From<Position> for Place {
    fn from(position: Position) -> Self {
        Place::Point(position.x.into(), position.y.into())
    }
}

/// A move. It displays as its letter on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// y - 1
    North,
    /// y + 1
    South,
    /// x + 1
    East,
    /// x - 1
    West,
    /// Stay, and mine.
    Still,
}

impl Direction {
    /// Every direction but `Still`.
    pub const CARDINALS: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["n", "s", "e", "w", "o"][*self as usize])
    }
}

/// A ship, as it was at the start of the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ship {
    /// Stays the same from turn to turn.
    pub id: i32,
    /// Its player's seat.
    pub owner: usize,
    /// Its cell.
    pub position: Position,
    /// The halite on board.
    pub cargo: i32,
}

/// The cells of a match.
#[derive(Clone, Debug)]
pub struct Map {
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
    seat: usize,
    cells: Vec<Cell>,
    marked: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub halite: i32,
    pub claims: i32,
    pub ship: Option<Ship>,
    pub structure_owner: Option<usize>,
}

impl Map {
    /// The halite in a cell.
    pub fn halite(&self, position: Position) -> i32 {
        self.cells[self.index(position)].halite
    }

    /// The ship on a cell.
    pub fn ship_at(&self, position: Position) -> Option<Ship> {
        self.cells[self.index(position)].ship
    }

    /// The seat whose shipyard or dropoff is on a cell.
    pub fn structure_owner(&self, position: Position) -> Option<usize> {
        self.cells[self.index(position)].structure_owner
    }

    /// Whether a ship, anyone's, is on the cell now.
    pub fn is_occupied(&self, position: Position) -> bool {
        self.ship_at(position).is_some()
    }

    /// Whether one of your ships ends this turn on the cell, given your orders so far.
    pub fn is_claimed(&self, position: Position) -> bool {
        self.cells[self.index(position)].claims > 0
    }

    /// Whether the cell is neither claimed nor occupied by an opponent.
    pub fn is_safe(&self, position: Position) -> bool {
        !self.is_claimed(position) && !self.has_opponent_of(self.seat, position)
    }

    /// Keeps `navigate` off a cell for this turn. Orders claim their cells themselves.
    pub fn claim(&mut self, position: Position) {
        self.mark(position).claims += 1;
    }

    /// The same cell, with x and y inside the map.
    pub fn wrap(&self, position: Position) -> Position {
        Position {
            x: position.x.rem_euclid(self.width),
            y: position.y.rem_euclid(self.height),
        }
    }

    /// The cell one move away.
    pub fn step(&self, Position { x, y }: Position, direction: Direction) -> Position {
        let (x, y) = match direction {
            Direction::North => (x, y - 1),
            Direction::South => (x, y + 1),
            Direction::East => (x + 1, y),
            Direction::West => (x - 1, y),
            Direction::Still => (x, y),
        };
        self.wrap(Position { x, y })
    }

    /// The fewest moves between two cells.
    pub fn distance(&self, from: Position, to: Position) -> i32 {
        shortest(to.x - from.x, self.width).abs() + shortest(to.y - from.y, self.height).abs()
    }

    /// The moves that lead closer: none, one or two, with east or west first.
    pub fn directions(&self, from: Position, to: Position) -> Vec<Direction> {
        let dx = shortest(to.x - from.x, self.width);
        let dy = shortest(to.y - from.y, self.height);
        let moves = [
            (dx > 0).then_some(Direction::East),
            (dx < 0).then_some(Direction::West),
            (dy > 0).then_some(Direction::South),
            (dy < 0).then_some(Direction::North),
        ];
        moves.into_iter().flatten().collect()
    }

    pub(super) fn new(width: i32, height: i32, halite: Vec<i32>, seat: usize) -> Self {
        let cell = |halite| Cell {
            halite,
            ..Cell::default()
        };
        let cells = halite.into_iter().map(cell).collect();
        Self {
            width,
            height,
            seat,
            cells,
            marked: Vec::new(),
        }
    }

    pub(super) fn has_opponent_of(&self, seat: usize, position: Position) -> bool {
        self.ship_at(position)
            .is_some_and(|ship| ship.owner != seat)
    }

    pub(super) fn cell(&mut self, position: Position) -> &mut Cell {
        let index = self.index(position);
        &mut self.cells[index]
    }

    /// The cell, whose ship and claims are then cleared at the next turn.
    pub(super) fn mark(&mut self, position: Position) -> &mut Cell {
        self.marked.push(self.index(position));
        self.cell(position)
    }

    pub(super) fn clear_marked(&mut self) {
        for index in self.marked.drain(..) {
            self.cells[index].ship = None;
            self.cells[index].claims = 0;
        }
    }

    fn index(&self, position: Position) -> usize {
        let Position { x, y } = self.wrap(position);
        (y * self.width + x) as usize
    }
}

/// The offset the short way round; forward where both ways are as long.
fn shortest(offset: i32, side: i32) -> i32 {
    let forward = offset.rem_euclid(side);
    if 2 * forward <= side {
        forward
    } else {
        forward - side
    }
}
