package arenasdk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What the Game of every game offers: its name, the log file, notes and metrics. Making one takes
 * stdout for the wire: from then on, {@code System.out} goes to stderr.
 */
public abstract class Client {
  private static PrintStream logFile;

  protected final int seatCount;
  private final int seat;
  private final Config config;

  /** Reads the config line and the seating. */
  protected Client() throws IOException {
    config = new Config(Link.readLine());
    Words seating = readWords();
    seatCount = seating.nextInt();
    seat = seating.nextInt();
  }

  public Config config() {
    return config;
  }

  /** This bot's seat, from 0. */
  public int seat() {
    return seat;
  }

  /** Sends the name, which starts the game. */
  public void ready(String name) {
    send(name);
  }

  /** Waits for the next frame. False once the game is over. */
  public boolean nextTurn() {
    try {
      return readTurn();
    } catch (IOException hungUp) {
      return false;
    }
  }

  /** Writes a line to bot-SEAT-XXXXXXXX.log, or to stderr if that cannot be made. */
  public void log(Object message) {
    Link.writeLine(logFile(seat), String.valueOf(message));
  }

  /** Shows text on the turn as a whole in the viewer. */
  public void note(String text) {
    showNote(text, "");
  }

  /** Shows text, a colour or both on a node. Either may be empty. */
  public void note(String text, int node, String color) {
    showNote(text, color, node);
  }

  /** Shows text, a colour or both on a cell or a point. Either may be empty. */
  public void note(String text, double x, double y, String color) {
    showNote(text, color, x, y);
  }

  /** Reports a number; batch summaries show its mean. */
  public void metric(String name, double value) {
    annotate("\"metric\":" + quoted(name) + ",\"value\":" + value);
  }

  /** Reads a frame. False if it was the last, which needs no reply. */
  protected abstract boolean readTurn() throws IOException;

  protected static Words readWords() throws IOException {
    return new Words(Link.readLine());
  }

  protected static void send(String line) {
    Link.send(line);
  }

  /** A game's constructor. */
  protected interface Opening<G> {
    G read() throws IOException;
  }

  /** Exits quietly if the arena hangs up before the match. */
  protected static <G> G connect(Opening<G> opening) {
    try {
      return opening.read();
    } catch (IOException hungUp) {
      System.exit(0);
      throw new AssertionError(hungUp);
    }
  }

  private static synchronized PrintStream logFile(int seat) {
    if (logFile == null) {
      String name = String.format("bot-%s-%08x.log", seat, ThreadLocalRandom.current().nextInt());
      try {
        logFile = new PrintStream(Files.newOutputStream(Path.of(name), CREATE_NEW));
      } catch (IOException unwritable) {
        logFile = Link.STDERR;
      }
    }
    return logFile;
  }

  private static void showNote(String text, String color, double... at) {
    String place = Arrays.toString(at);
    annotate("\"text\":" + quoted(text) + ",\"at\":" + place + ",\"color\":" + quoted(color));
  }

  private static void annotate(String members) {
    Link.writeLine(Link.STDERR, "@arena {" + members + "}");
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char letter : text.toCharArray()) {
      if (letter == '"' || letter == '\\' || letter < ' ') {
        json.append(String.format("\\u%04x", (int) letter));
      } else {
        json.append(letter);
      }
    }
    return json.append('"').toString();
  }
}
