//! Graphwar. Each side sees the board as if it fired to the right.

use std::fmt;

use crate::{framed, Place, Words};

/// One match. It has the fields of `View`, and `end_turn` takes a `Reply`.
pub type Game = framed::Game<View>;

wire_enum! {
    /// What a formula gives: the curve, its slope or its second derivative.
    Mode {
        Curve = "y",
        FirstDerivative = "y'",
        SecondDerivative = "y''",
    }
}

wire_enum! {
    /// Why a shot stopped. An enemy or an ally is one of the side that fired.
    End {
        Enemy = "enemy",
        Ally = "ally",
        Obstacle = "obstacle",
        Edge = "edge",
        Undefined = "undefined",
        Exhausted = "exhausted",
    }
}

/// A living soldier. Ids count from 0 on each side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Soldier {
    pub id: usize,
    pub x: f64,
    pub y: f64,
}

impl From<Soldier> for Place {
    fn from(soldier: Soldier) -> Self {
        Place::Point(soldier.x, soldier.y)
    }
}

/// An upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Obstacle {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
    pub height: f64,
}

/// A hole that shots pass through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Crater {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
}

/// How and where a past shot ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Shot {
    pub mine: bool,
    pub end: End,
    pub x: f64,
    pub y: f64,
}

/// A formula with its clauses. It displays as its line on the wire.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reply(String);

impl Reply {
    /// A shot along a formula, such as `0.3x + sin(x)`.
    pub fn new(formula: impl Into<String>) -> Self {
        Self(formula.into())
    }

    /// Makes it a 3D shot that peaks at `height` and lands `distance` along x.
    pub fn jump(self, height: f64, distance: f64) -> Self {
        Self(format!("{self}; jump {height} {distance}"))
    }

    /// Sets the firing angle, for `Mode::SecondDerivative` only.
    pub fn angle(self, degrees: f64) -> Self {
        Self(format!("{self}; angle {degrees}"))
    }

    /// Fires it to the left.
    pub fn back(self) -> Self {
        Self(format!("{self}; back"))
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The whole position.
#[derive(Clone, Debug)]
pub struct View {
    /// What a formula gives.
    pub mode: Mode,
    /// The greatest height of a 3D shot; 0 where they are switched off.
    pub max_jump: f64,
    /// The turn after which the game is a draw.
    pub turn_limit: u32,
    /// They may overlap.
    pub obstacles: Vec<Obstacle>,
    /// From 1.
    pub turn: u32,
    /// The soldier that fires now.
    pub shooter: Soldier,
    /// Your other soldiers.
    pub allies: Vec<Soldier>,
    /// In firing order.
    pub enemies: Vec<Soldier>,
    /// Every crater so far.
    pub craters: Vec<Crater>,
    /// The last two shots, oldest first.
    pub shots: Vec<Shot>,
}

impl framed::View for View {
    const GAME: &'static str = "graphwar";
    type Reply = Reply;
    type Score = i64;

    fn from_setup(lines: &[String]) -> Self {
        let mut view = Self {
            mode: Mode::Curve,
            max_jump: 0.0,
            turn_limit: 0,
            obstacles: Vec::new(),
            turn: 0,
            shooter: Soldier::default(),
            allies: Vec::new(),
            enemies: Vec::new(),
            craters: Vec::new(),
            shots: Vec::new(),
        };
        view.read_frame(lines);
        view
    }

    fn read_frame(&mut self, lines: &[String]) {
        self.allies.clear();
        self.enemies.clear();
        self.craters.clear();
        self.shots.clear();
        for line in lines {
            self.read_line(&mut Words::new(line));
        }
    }
}

impl View {
    fn read_line(&mut self, words: &mut Words) {
        match words.word() {
            "rules" => {
                (self.mode, self.max_jump, self.turn_limit) =
                    (words.read(), words.read(), words.read())
            }
            "obstacle" => {
                let [x, y, radius, height] = words.read_array();
                self.obstacles.push(Obstacle {
                    x,
                    y,
                    radius,
                    height,
                });
            }
            "turn" => self.turn = words.read(),
            "shooter" => self.shooter = read_soldier(words),
            "ally" => self.allies.push(read_soldier(words)),
            "enemy" => self.enemies.push(read_soldier(words)),
            "crater" => {
                let [x, y, radius] = words.read_array();
                self.craters.push(Crater { x, y, radius });
            }
            "shot" => {
                let mine = words.word() == "mine";
                self.shots.push(Shot {
                    mine,
                    end: words.read(),
                    x: words.read(),
                    y: words.read(),
                });
            }
            _ => {}
        }
    }
}

fn read_soldier(words: &mut Words) -> Soldier {
    Soldier {
        id: words.read(),
        x: words.read(),
        y: words.read(),
    }
}
