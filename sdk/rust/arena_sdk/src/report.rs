//! What a bot says beside its moves: the log file, notes and metrics.

use std::collections::hash_map::RandomState;
use std::fmt::Display;
use std::fs::File;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::OnceLock;

static SEAT: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn set_seat(seat: usize) {
    SEAT.store(seat, Ordering::Relaxed);
}

/// Writes a line to `bot-SEAT-XXXXXXXX.log`, or to stderr if that file cannot be made.
pub fn log(message: impl Display) {
    static FILE: OnceLock<io::Result<File>> = OnceLock::new();
    let file = FILE.get_or_init(|| {
        let tag = RandomState::new().build_hasher().finish() as u32;
        let name = format!("bot-{}-{tag:08x}.log", SEAT.load(Ordering::Relaxed));
        File::options().write(true).create_new(true).open(name)
    });
    let line = format!("{message}\n");
    let _ = match file.as_ref() {
        Ok(mut file) => file.write_all(line.as_bytes()),
        Err(_) => io::stderr().write_all(line.as_bytes()),
    };
}

/// How much a line of the log matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Detail for finding a fault. It is left out until `set_log_level` asks for it.
    Debug,
    /// What the bot is doing.
    Info,
    /// Something unexpected, which the bot can play on after.
    Warn,
    /// Something that has gone wrong.
    Error,
}

static LEAST_LEVEL: AtomicUsize = AtomicUsize::new(Level::Info as usize);

/// From now on, `log_at` leaves out the lines below this level.
pub fn set_log_level(level: Level) {
    LEAST_LEVEL.store(level as usize, Ordering::Relaxed);
}

/// Writes a line to the log, after its level, unless that level is left out.
pub fn log_at(level: Level, message: impl Display) {
    if level as usize >= LEAST_LEVEL.load(Ordering::Relaxed) {
        log(format_args!("[{level:?}] {message}"));
    }
}

/// Ends the bot with status 1. The reason goes to the log, and to stderr for the record.
pub fn abort(reason: impl Display) -> ! {
    log_at(Level::Error, &reason);
    let _ = writeln!(io::stderr(), "{reason}");
    std::process::exit(1)
}

/// Where the viewer shows a note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// The turn as a whole.
    Turn,
    /// A node, by its id.
    Node(usize),
    /// A cell or a point, by its x and y.
    Point(f64, f64),
}

/// Shows text, a colour or both in the viewer. Either may be empty.
pub fn note(text: &str, at: impl Into<Place>, color: &str) {
    let at = match at.into() {
        Place::Turn => String::new(),
        Place::Node(id) => id.to_string(),
        Place::Point(x, y) => format!("{x},{y}"),
    };
    let (text, color) = (quoted(text), quoted(color));
    annotate(&format!(r#""text":{text},"at":[{at}],"color":{color}"#));
}

/// Reports a number; batch summaries show its mean.
pub fn metric(name: &str, value: f64) {
    annotate(&format!(r#""metric":{},"value":{value}"#, quoted(name)));
}

fn annotate(members: &str) {
    let _ = io::stderr().write_all(format!("@arena {{{members}}}\n").as_bytes());
}

fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\0'..='\x1f' => json += &format!("\\u{:04x}", u32::from(letter)),
            _ => json.push(letter),
        }
    }
    json + "\""
}
