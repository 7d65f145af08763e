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
                let member = object[start..index].split_once(':');
                if let Some((key, value)) = member.filter(|(_, value)| value.trim() != "null") {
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
        self.0.get(key)?.parse().ok()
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

/// What a JSON string stands for. Any other value stays as it is.
fn unquoted(json: &str) -> String {
    let json = json.trim();
    let Some(inside) = json.strip_prefix('"').and_then(|s| s.strip_suffix('"')) else {
        return json.to_owned();
    };
    let mut units = Vec::new(); // of UTF-16, which `\u` counts in
    let mut letters = inside.chars();
    while let Some(mut letter) = letters.next() {
        if letter == '\\' {
            letter = match letters.next().unwrap_or(letter) {
                'b' => '\x08',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => {
                    let digits: String = letters.by_ref().take(4).collect();
                    units.extend(u16::from_str_radix(&digits, 16));
                    continue;
                }
                other => other,
            };
        }
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}
