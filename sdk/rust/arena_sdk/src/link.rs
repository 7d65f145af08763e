//! The wire: lines in from stdin, and lines out to what was stdout.

use std::fs::File;
use std::io::{self, BufRead, Write};
use std::os::fd::AsFd;
use std::str::{FromStr, SplitAsciiWhitespace};
use std::sync::OnceLock;

extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
}

/// Takes stdout at the first call, so that nothing else in the process can write to the wire.
pub(crate) fn wire() -> &'static File {
    static WIRE: OnceLock<File> = OnceLock::new();
    WIRE.get_or_init(|| {
        let wire = io::stdout().as_fd().try_clone_to_owned();
        // SAFETY: dup2 touches no memory, and descriptor 1 stays open.
        unsafe { dup2(2, 1) };
        wire.expect("stdout is closed").into()
    })
}

pub(crate) fn send(line: &str) {
    // If the arena has hung up, the next read ends the game.
    let _ = wire().write_all(format!("{line}\n").as_bytes());
}

/// The next whole line, without its newline.
pub(crate) fn read_line(buffer: &mut String) -> Option<&str> {
    buffer.clear();
    io::stdin().read_line(buffer).ok()?;
    buffer.strip_suffix('\n')
}

/// Waits for more input, or for the arena to hang up.
pub(crate) fn at_end() -> bool {
    io::stdin().lock().fill_buf().map_or(true, <[u8]>::is_empty)
}

/// An enum whose variants parse from, and display as, their words on the wire.
macro_rules! wire_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl std::str::FromStr for $name {
            type Err = ();

            fn from_str(word: &str) -> Result<Self, ()> {
                match word {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(()),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str([$($word),*][*self as usize])
            }
        }
    };
}

/// The words of a line, read from left to right. A missing or unreadable word panics.
pub struct Words<'a> {
    line: &'a str,
    rest: SplitAsciiWhitespace<'a>,
}

impl<'a> Words<'a> {
    /// Starts at the first word.
    pub fn new(line: &'a str) -> Self {
        let rest = line.split_ascii_whitespace();
        Self { line, rest }
    }

    /// The next word, as it stands.
    pub fn word(&mut self) -> &'a str {
        self.rest.next().unwrap_or_else(|| self.unreadable())
    }

    /// The next word, as a value.
    pub fn read<T: FromStr>(&mut self) -> T {
        self.word().parse().unwrap_or_else(|_| self.unreadable())
    }

    /// The next word as a value, if one is left.
    pub fn read_optional<T: FromStr>(&mut self) -> Option<T> {
        let word = self.rest.next()?;
        Some(word.parse().unwrap_or_else(|_| self.unreadable()))
    }

    /// The next few words, as values.
    pub fn read_array<T: FromStr, const N: usize>(&mut self) -> [T; N] {
        std::array::from_fn(|_| self.read())
    }

    /// All the words that are left, as values.
    pub fn read_all<T: FromStr>(&mut self) -> Vec<T> {
        std::iter::from_fn(|| self.read_optional()).collect()
    }

    pub(crate) fn unreadable(&self) -> ! {
        let line = self.line;
        panic!("cannot read the line {line:?}: is this bot in the right --game?")
    }
}
