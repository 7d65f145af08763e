package arenasdk;

import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;

/** The JSON object that opens a match. Asking for a value that is missing or null throws. */
public final class Config {
  private final Map<String, String> values = new HashMap<>();

  Config(String object) {
    int depth = 0;
    int start = 0;
    boolean quoted = false;
    for (int at = 0; at < object.length(); at++) {
      char letter = object.charAt(at);
      at += letter == '\\' ? 1 : 0;
      quoted ^= letter == '"';
      if (quoted) {
        continue;
      }
      if (depth == 1 && (letter == ',' || letter == '}')) {
        add(object.substring(start, at));
      }
      depth += letter == '{' || letter == '[' ? 1 : 0;
      depth -= letter == '}' || letter == ']' ? 1 : 0;
      if (depth == 1 && (letter == ',' || letter == '{')) {
        start = at + 1;
      }
    }
  }

  /** Whether the value is there, and not null. */
  public boolean has(String key) {
    return values.containsKey(key);
  }

  /** A value as text. */
  public String text(String key) {
    if (!has(key)) {
      throw new NoSuchElementException("the config has no " + key + ": is this the right --game?");
    }
    return values.get(key);
  }

  public double number(String key) {
    return Double.parseDouble(text(key));
  }

  public boolean flag(String key) {
    return Boolean.parseBoolean(text(key));
  }

  /** A nested object, such as options. */
  public Config section(String key) {
    return new Config(text(key));
  }

  private void add(String member) {
    String[] parts = member.split(":", 2);
    if (parts.length == 2 && !parts[1].strip().equals("null")) {
      values.put(unquoted(parts[0].strip()), unquoted(parts[1].strip()));
    }
  }

  /** What a JSON string stands for. Any other value stays as it is. */
  private static String unquoted(String json) {
    if (!json.startsWith("\"")) {
      return json;
    }
    StringBuilder text = new StringBuilder();
    for (int at = 1; at < json.length() - 1; at++) {
      if (json.charAt(at) != '\\') {
        text.append(json.charAt(at));
      } else if (json.charAt(++at) == 'u') {
        text.append((char) Integer.parseInt(json, at + 1, at + 5, 16));
        at += 4;
      } else {
        int control = "bfnrt".indexOf(json.charAt(at));
        text.append(control < 0 ? json.charAt(at) : "\b\f\n\r\t".charAt(control));
      }
    }
    return text.toString();
  }
}
