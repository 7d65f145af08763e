//! The turn loop of every game whose frames are counted blocks.

use std::fmt::Display;
use std::ops::Deref;
use std::process;
use std::str::FromStr;

use crate::{link, report, Config, Words};

/// What a seat knows of one game, kept up to date from the lines that it is sent.
pub trait View {
    /// The `wire` of the config, or else its `game`.
    const GAME: &'static str;
    /// What `end_turn` sends.
    type Reply: Display;
    /// A seat's score.
    type Score: FromStr;

    /// Reads the setup.
    fn from_setup(lines: &[String]) -> Self;
    /// Reads a frame.
    fn read_frame(&mut self, lines: &[String]);
    /// Reads the game's own lines of the last frame.
    fn read_ending(&mut self, _lines: &[String]) {}
}

/// One match. It dereferences to the game's view.
pub struct Game<V: View> {
    /// The time limits, a seed for the bot's own use, and the game's `options`.
    pub config: Config,
    /// The number of seats.
    pub players: usize,
    /// This bot's seat, from 0.
    pub seat: usize,
    /// By seat, once the game is over.
    pub ranks: Vec<u32>,
    /// By seat, once the game is over.
    pub scores: Vec<V::Score>,
    view: V,
}

impl<V: View> Game<V> {
    /// Reads the setup and sends the name.
    pub fn init(name: &str) -> Self {
        let game = Self::connect();
        game.ready(name);
        game
    }

    /// Reads the setup alone: warm up, then call `ready`. Exits if the arena has hung up.
    pub fn connect() -> Self {
        link::wire();
        Self::read_opening().unwrap_or_else(|| process::exit(0))
    }

    /// Sends the name, which starts the game.
    pub fn ready(&self, name: &str) {
        link::send(name);
    }

    /// Plays one game after another, for as long as the arena keeps this process.
    pub fn matches(name: &str, mut play: impl FnMut(&mut Self)) {
        while !link::at_end() {
            let mut game = Self::init(name);
            play(&mut game);
            if game.ranks.is_empty() {
                return;
            }
            link::send("again");
        }
    }

    /// Waits for the next frame. False once the game is over.
    pub fn next_turn(&mut self) -> bool {
        let Some(lines) = read_block() else {
            return false;
        };
        if lines.first().is_some_and(|line| line == "end") {
            self.ranks = Words::new(&lines[1]).read_all();
            self.scores = Words::new(&lines[2]).read_all();
            self.view.read_ending(&lines[3..]);
            return false;
        }
        self.view.read_frame(&lines);
        true
    }

    /// Sends this turn's reply.
    pub fn end_turn(&self, reply: &V::Reply) {
        link::send(&reply.to_string());
    }

    fn read_opening() -> Option<Self> {
        let buffer = &mut String::new();
        let config = Config::parse(link::read_line(buffer)?);
        let wire: Option<String> = config.get("wire").or(config.get("game"));
        let expected = wire.as_deref() == Some(V::GAME);
        assert!(expected, "this bot is for {} games: check --game", V::GAME);
        let mut words = Words::new(link::read_line(buffer)?);
        let (players, seat) = (words.read(), words.read());
        report::set_seat(seat);
        Some(Self {
            config,
            players,
            seat,
            ranks: Vec::new(),
            scores: Vec::new(),
            view: V::from_setup(&read_block()?),
        })
    }
}

impl<V: View> Deref for Game<V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.view
    }
}

fn read_block() -> Option<Vec<String>> {
    let buffer = &mut String::new();
    let count: usize = Words::new(link::read_line(buffer)?).read();
    (0..count)
        .map(|_| link::read_line(buffer).map(str::to_owned))
        .collect()
}
