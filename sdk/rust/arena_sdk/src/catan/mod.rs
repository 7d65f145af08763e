//! Catan.

mod action;

use std::collections::BTreeMap;

pub use action::{Action, Card, Cards, Event, Outcome, Resource, Resources};

use crate::{framed, Words};

/// One match. It has the fields of `View`, and `end_turn` takes an `Action`.
pub type Game = framed::Game<View>;

wire_enum! {
    /// What a frame asks for.
    Prompt {
        SetupSettlement = "SETUP_SETTLEMENT",
        SetupRoad = "SETUP_ROAD",
        Roll = "ROLL",
        Play = "PLAY",
        Discard = "DISCARD",
        Robber = "ROBBER",
        FreeRoad = "FREE_ROAD",
        Answer = "ANSWER",
        Confirm = "CONFIRM",
        Over = "OVER",
    }
}

/// A hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Its index in `Board::tiles`.
    pub id: usize,
    /// `None` for the desert.
    pub resource: Option<Resource>,
    /// The roll that it pays on; 0 for the desert.
    pub number: u32,
    /// Its cube coordinates.
    pub cube: [i32; 3],
    /// Its corners, clockwise from the top.
    pub nodes: [usize; 6],
}

/// A harbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// Its index in `Board::ports`.
    pub id: usize,
    /// `None` for a 3:1 port.
    pub resource: Option<Resource>,
    /// The nodes that can use it.
    pub nodes: [usize; 2],
}

/// The map and the pieces on it.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// By id.
    pub tiles: Vec<Tile>,
    /// By id.
    pub ports: Vec<Port>,
    /// Each settlement's owner, by node.
    pub settlements: BTreeMap<usize, usize>,
    /// Each city's owner, by node.
    pub cities: BTreeMap<usize, usize>,
    /// Each road's owner, by its nodes, the lower first.
    pub roads: BTreeMap<(usize, usize), usize>,
}

/// What everyone knows of a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Without hidden victory point cards.
    pub points: u32,
    /// Its number of resource cards.
    pub hand_size: u32,
    /// Its number of unplayed development cards.
    pub card_count: u32,
    /// The knights that it has played.
    pub knights: u32,
    /// The length of its longest road.
    pub road_length: u32,
}

/// What this seat knows.
#[derive(Clone, Debug)]
pub struct View {
    /// The map and the pieces on it.
    pub board: Board,
    /// From 1.
    pub turn: u32,
    /// The seat whose turn it is.
    pub current: usize,
    /// What is asked.
    pub prompt: Prompt,
    /// How many more offers you may make right now.
    pub offers_left: u32,
    /// How many cards you still have to discard.
    pub discards_left: u32,
    /// Your resource cards.
    pub hand: Resources,
    /// Your unplayed development cards.
    pub cards: Cards,
    /// The bank's resource cards.
    pub bank: Resources,
    /// The number of development cards left.
    pub deck_size: u32,
    /// The robber's tile.
    pub robber: usize,
    /// The seat with Longest Road.
    pub longest_road: Option<usize>,
    /// The seat with Largest Army.
    pub largest_army: Option<usize>,
    /// What the current seat offers to give; all 0 with no offer open.
    pub offered: Resources,
    /// What the current seat wants for it.
    pub wanted: Resources,
    /// By seat.
    pub seats: Vec<Seat>,
    /// All that happened since your last frame.
    pub events: Vec<Event>,
    /// Every legal reply but offers. Where the prompt can be passed, the first does so.
    pub legal: Vec<Action>,
}

impl framed::View for View {
    const GAME: &'static str = "catan";
    type Reply = Action;
    type Score = i64;

    fn from_setup(lines: &[String]) -> Self {
        Self {
            board: read_board(lines),
            turn: 0,
            current: 0,
            prompt: Prompt::SetupSettlement,
            offers_left: 0,
            discards_left: 0,
            hand: [0; 5],
            cards: [0; 5],
            bank: [0; 5],
            deck_size: 0,
            robber: 0,
            longest_road: None,
            largest_army: None,
            offered: [0; 5],
            wanted: [0; 5],
            seats: Vec::new(),
            events: Vec::new(),
            legal: Vec::new(),
        }
    }

    fn read_frame(&mut self, lines: &[String]) {
        self.seats.clear();
        let mut lines = lines.iter().map(|line| Words::new(line));
        while let Some(mut words) = lines.next() {
            match words.word() {
                "events" => {
                    let listed = lines.by_ref().take(words.read());
                    self.events = listed.map(|mut words| Event::read(&mut words)).collect();
                }
                "legal" => {
                    let listed = lines.by_ref().take(words.read());
                    self.legal = listed
                        .map(|mut words| Action::read(words.word(), &mut words))
                        .collect();
                }
                key => self.read_line(key, &mut words),
            }
        }
        self.place_pieces();
    }

    fn read_ending(&mut self, lines: &[String]) {
        self.read_frame(lines);
    }
}

impl View {
    fn read_line(&mut self, key: &str, words: &mut Words) {
        match key {
            "turn" => {
                (self.turn, self.current, self.prompt) = (words.read(), words.read(), words.read());
                [self.offers_left, self.discards_left] = words.read_array();
            }
            "hand" => self.hand = words.read_array(),
            "cards" => self.cards = words.read_array(),
            "bank" => (self.bank, self.deck_size) = (words.read_array(), words.read()),
            "table" => {
                self.robber = words.read();
                self.longest_road = words.word().parse().ok();
                self.largest_army = words.word().parse().ok();
            }
            "offer" => (self.offered, self.wanted) = (words.read_array(), words.read_array()),
            "player" => {
                let [_, points, hand_size, card_count, knights, road_length] = words.read_array();
                self.seats.push(Seat {
                    points,
                    hand_size,
                    card_count,
                    knights,
                    road_length,
                });
            }
            _ => {}
        }
    }

    fn place_pieces(&mut self) {
        for event in &self.events {
            let Event::Acted { seat, action, .. } = *event else {
                continue;
            };
            match action {
                Action::Settlement { node } => self.board.settlements.insert(node, seat),
                Action::City { node } => {
                    self.board.settlements.remove(&node);
                    self.board.cities.insert(node, seat)
                }
                Action::Road { from, to } => {
                    self.board.roads.insert((from.min(to), from.max(to)), seat)
                }
                _ => None,
            };
        }
    }
}

fn read_board(lines: &[String]) -> Board {
    let mut board = Board::default();
    for mut words in lines.iter().map(|line| Words::new(line)) {
        match words.word() {
            "tile" => board.tiles.push(Tile {
                id: words.read(),
                resource: words.word().parse().ok(),
                number: words.read(),
                cube: words.read_array(),
                nodes: words.read_array(),
            }),
            "port" => board.ports.push(Port {
                id: words.read(),
                resource: words.word().parse().ok(),
                nodes: words.read_array(),
            }),
            _ => {}
        }
    }
    board
}
