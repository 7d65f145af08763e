package arenasdk;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The words of a line, read from left to right. A missing or unreadable word throws. */
public final class Words {
  private final String line;
  private int at;

  public Words(String line) {
    this.line = line;
  }

  public boolean hasNext() {
    return at < line.length();
  }

  /** The next word, as it stands. */
  public String next() {
    int start = at;
    return line.substring(start, skipWord());
  }

  /** The next word, as an integer. */
  public int nextInt() {
    int start = at;
    return Integer.parseInt(line, start, skipWord(), 10);
  }

  public double nextDouble() {
    return Double.parseDouble(next());
  }

  /** The next few words, as integers. */
  public List<Integer> nextInts(int count) {
    List<Integer> values = new ArrayList<>();
    while (values.size() < count) {
      values.add(nextInt());
    }
    return List.copyOf(values);
  }

  /** All the words that are left, as integers. */
  public List<Integer> remainingInts() {
    return remaining(Integer::valueOf);
  }

  /** All the words that are left, each read by a function. */
  public <T> List<T> remaining(Function<String, T> read) {
    List<T> values = new ArrayList<>();
    while (hasNext()) {
      values.add(read.apply(next()));
    }
    return List.copyOf(values);
  }

  /** Moves past a word and the spaces after it, and returns where the word ends. */
  private int skipWord() {
    if (!hasNext()) {
      throw new IllegalStateException("cannot read the line: " + line);
    }
    int space = line.indexOf(' ', at);
    int end = space < 0 ? line.length() : space;
    at = end;
    while (hasNext() && line.charAt(at) == ' ') {
      at++;
    }
    return end;
  }
}
