//! Catan's words: resources, cards, replies and events.

use std::fmt;
use std::ops::Index;

use crate::Words;

wire_enum! {
    /// A resource card. It indexes `Resources`.
    Resource {
        Wood = "WOOD",
        Brick = "BRICK",
        Sheep = "SHEEP",
        Wheat = "WHEAT",
        Ore = "ORE",
    }
}

wire_enum! {
    /// A development card. It indexes `Cards`.
    Card {
        Knight = "KNIGHT",
        YearOfPlenty = "YEAR_OF_PLENTY",
        Monopoly = "MONOPOLY",
        RoadBuilding = "ROAD_BUILDING",
        VictoryPoint = "VICTORY_POINT",
    }
}

/// A count for each `Resource`.
pub type Resources = [u32; 5];
/// A count for each `Card`.
pub type Cards = [u32; 5];

impl Index<Resource> for [u32] {
    type Output = u32;

    fn index(&self, resource: Resource) -> &u32 {
        &self[resource as usize]
    }
}

impl Index<Card> for [u32] {
    type Output = u32;

    fn index(&self, card: Card) -> &u32 {
        &self[card as usize]
    }
}

/// A reply. It displays as its line on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Action {
    Roll,
    EndTurn,
    Settlement {
        node: usize,
    },
    City {
        node: usize,
    },
    Road {
        from: usize,
        to: usize,
    },
    BuyDev,
    Knight,
    RoadBuilding,
    Monopoly(Resource),
    YearOfPlenty(Resource, Option<Resource>),
    Discard(Resource),
    Robber {
        tile: usize,
        victim: Option<usize>,
    },
    BankTrade {
        give: Resource,
        count: u32,
        get: Resource,
    },
    Offer {
        give: Resources,
        get: Resources,
    },
    Accept,
    Reject,
    Confirm {
        seat: usize,
    },
    Cancel,
}

impl Action {
    pub(super) fn read(verb: &str, words: &mut Words) -> Self {
        match verb {
            "ROLL" => Self::Roll,
            "END_TURN" => Self::EndTurn,
            "SETTLEMENT" => Self::Settlement { node: words.read() },
            "CITY" => Self::City { node: words.read() },
            "ROAD" => Self::Road {
                from: words.read(),
                to: words.read(),
            },
            "BUY_DEV" => Self::BuyDev,
            "KNIGHT" => Self::Knight,
            "ROAD_BUILDING" => Self::RoadBuilding,
            "MONOPOLY" => Self::Monopoly(words.read()),
            "YEAR_OF_PLENTY" => Self::YearOfPlenty(words.read(), words.read_optional()),
            "DISCARD" => Self::Discard(words.read()),
            "ROBBER" => Self::Robber {
                tile: words.read(),
                victim: words.read_optional(),
            },
            "BANK_TRADE" => Self::BankTrade {
                give: words.read(),
                count: words.read(),
                get: words.read(),
            },
            "OFFER" => Self::Offer {
                give: words.read_array(),
                get: words.read_array(),
            },
            "ACCEPT" => Self::Accept,
            "REJECT" => Self::Reject,
            "CONFIRM" => Self::Confirm { seat: words.read() },
            "CANCEL" => Self::Cancel,
            _ => words.unreadable(),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Roll => write!(out, "ROLL"),
            Self::EndTurn => write!(out, "END_TURN"),
            Self::Settlement { node } => write!(out, "SETTLEMENT {node}"),
            Self::City { node } => write!(out, "CITY {node}"),
            Self::Road { from, to } => write!(out, "ROAD {from} {to}"),
            Self::BuyDev => write!(out, "BUY_DEV"),
            Self::Knight => write!(out, "KNIGHT"),
            Self::RoadBuilding => write!(out, "ROAD_BUILDING"),
            Self::Monopoly(resource) => write!(out, "MONOPOLY {resource}"),
            Self::YearOfPlenty(only, None) => write!(out, "YEAR_OF_PLENTY {only}"),
            Self::YearOfPlenty(first, Some(second)) => {
                write!(out, "YEAR_OF_PLENTY {first} {second}")
            }
            Self::Discard(resource) => write!(out, "DISCARD {resource}"),
            Self::Robber { tile, victim: None } => write!(out, "ROBBER {tile}"),
            Self::Robber {
                tile,
                victim: Some(seat),
            } => write!(out, "ROBBER {tile} {seat}"),
            Self::BankTrade { give, count, get } => write!(out, "BANK_TRADE {give} {count} {get}"),
            Self::Offer { give, get } => {
                write!(out, "OFFER")?;
                give.iter()
                    .chain(get)
                    .try_for_each(|count| write!(out, " {count}"))
            }
            Self::Accept => write!(out, "ACCEPT"),
            Self::Reject => write!(out, "REJECT"),
            Self::Confirm { seat } => write!(out, "CONFIRM {seat}"),
            Self::Cancel => write!(out, "CANCEL"),
        }
    }
}

/// What an action led to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A roll's dice.
    Dice(u32, u32),
    /// The development card bought.
    Bought(Card),
    /// The card that the robber took.
    Stolen(Resource),
    /// The cards that a monopoly took, by seat.
    Taken(Vec<u32>),
}

/// Something that happened since the last frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Event {
    /// The outcome is `None` where there is none, or you did not see it.
    Acted {
        seat: usize,
        action: Action,
        outcome: Option<Outcome>,
    },
    /// What a roll or a second starting settlement brought.
    Gained { seat: usize, resources: Resources },
    /// The seat plays on passively.
    Ejected { seat: usize },
}

impl Event {
    pub(super) fn read(words: &mut Words) -> Self {
        let seat = words.read();
        let action = match words.word() {
            "GAIN" => {
                return Self::Gained {
                    seat,
                    resources: words.read_array(),
                }
            }
            "EJECTED" => return Self::Ejected { seat },
            verb => Action::read(verb, words),
        };
        let outcome = match action {
            Action::Roll => Some(Outcome::Dice(words.read(), words.read())),
            Action::BuyDev => words.word().parse().ok().map(Outcome::Bought),
            Action::Robber {
                victim: Some(_), ..
            } => words.word().parse().ok().map(Outcome::Stolen),
            Action::Monopoly(_) => Some(Outcome::Taken(words.read_all())),
            _ => None,
        };
        Self::Acted {
            seat,
            action,
            outcome,
        }
    }
}
