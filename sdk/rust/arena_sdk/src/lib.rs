//! Write a bot for Arena: take `Game` from the module named after the game, or from `small`.
//!
//! `Game::init` takes stdout for the wire. From then on, `println!` goes to stderr.

#![warn(missing_docs)]

#[macro_use]
mod link;

pub mod catan;
mod config;
pub mod framed;
pub mod graphwar;
pub mod halite;
mod report;
pub mod small;

pub use config::Config;
pub use link::Words;
pub use report::{abort, log, log_at, metric, note, set_log_level, Level, Place};
