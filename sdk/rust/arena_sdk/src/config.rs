//! The line of JSON that opens a match.

use std::collections::BTreeMap;
use std::str::FromStr;

/// A JSON object whose values are parsed on request.
#[derive(Clone, Debug, Default)]
pub struct Config(BTreeMap<String, String>);

impl Config {
    pub(crate) fn parse(object: &str) -> Self {
        let mut values = BTreeMap::new();
        let (mut depth, mut start, mut quoted, mut escaped) = (0, 0, false, false);
        for (index, letter) in object.char_indices() {
            if quoted {
                quoted = escaped || letter != '"';
                escaped = !escaped && letter == '\\';
                continue;
            }
            if depth == 1 && matches!(letter, ',' | '}') {
                if let Some((key, value)) = object[start..index].split_once(':') {
                    values.insert(unquoted(key), unquoted(value));
                }
            }
            match letter {
                '"' => quoted = true,
                '{' | '[' => depth += 1,
                '}' | ']' => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(letter, ',' | '{') {
                start = index + 1;
            }
        }
        Self(values)
    }

    /// A number, `bool` or `String`; `None` if it is missing, null or of another type.
    pub fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        let value = self.0.get(key).filter(|value| *value != "null")?;
        value.parse().ok()
    }

    /// A nested object, such as `options`.
    pub fn section(&self, key: &str) -> Config {
        Self::parse(self.0.get(key).map_or("", String::as_str))
    }

    pub(crate) fn require<T: FromStr>(&self, key: &str) -> T {
        self.get(key)
            .unwrap_or_else(|| panic!("the config has no {key}: is this bot in the right --game?"))
    }
}

fn unquoted(text: &str) -> String {
    text.trim().trim_matches('"').to_owned()
}
