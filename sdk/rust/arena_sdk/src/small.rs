//! Any small game: one from a Python file, or from OpenSpiel.

use crate::{framed, Words};

/// One match. It has the fields of `View`, and `end_turn` takes one of `moves`.
pub type Game = framed::Game<View>;

/// What a seat knows when it is asked to move.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The text that everyone sees.
    pub board: String,
    /// The text that only this seat sees.
    pub private: String,
    /// Each seat and move since this seat was last asked, unless the game hides something.
    pub played: Vec<(usize, String)>,
    /// The legal moves.
    pub moves: Vec<String>,
    /// What the seat sees as numbers, in a game that can be learned.
    pub observation: Vec<f64>,
    /// With an observation, the number of each of `moves`.
    pub actions: Vec<usize>,
}

impl framed::View for View {
    const GAME: &'static str = "small";
    type Reply = String;
    type Score = f64;

    fn from_setup(_lines: &[String]) -> Self {
        Self::default()
    }

    fn read_frame(&mut self, lines: &[String]) {
        let rows = |start: &str| -> Vec<&str> {
            lines
                .iter()
                .filter_map(|line| line.strip_prefix(start))
                .collect()
        };
        let played = rows("played ")
            .into_iter()
            .filter_map(|row| row.split_once(' '));
        *self = Self {
            board: rows("board ").join("\n"),
            private: rows("private ").join("\n"),
            played: played
                .map(|(seat, text)| (Words::new(seat).read(), text.to_owned()))
                .collect(),
            moves: rows("move ").into_iter().map(str::to_owned).collect(),
            observation: Words::new(&rows("observation ").concat()).read_all(),
            actions: Words::new(&rows("actions ").concat()).read_all(),
        };
    }
}
