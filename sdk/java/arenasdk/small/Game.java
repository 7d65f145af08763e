package arenasdk.small;

import arenasdk.FramedGame;
import arenasdk.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One match of any small game. endTurn() takes one of moves(). */
public final class Game extends FramedGame<String, Double> {
  private List<String> lines = List.of();

  private Game() throws IOException {
    super("small", Double::valueOf);
    readBlock();
  }

  /** Reads the setup and sends the name. */
  public static Game init(String name) {
    Game game = connect();
    game.ready(name);
    return game;
  }

  /** Reads the setup alone: warm up, then call ready(). Exits if the arena has hung up. */
  public static Game connect() {
    return connect(Game::new);
  }

  /** Plays one game after another, for as long as the arena keeps this process. */
  public static void matches(String name, Consumer<Game> play) {
    playMatches(Game::connect, name, play);
  }

  /** The text that everyone sees. */
  public String board() {
    return String.join("\n", rows("board "));
  }

  /** The text that only this seat sees. */
  public String privateText() {
    return String.join("\n", rows("private "));
  }

  /** All moves since this seat was last asked, unless the game hides something. */
  public List<Played> played() {
    List<Played> played = new ArrayList<>();
    for (String row : rows("played ")) {
      played.add(new Played(new Words(row).nextInt(), row.substring(row.indexOf(' ') + 1)));
    }
    return played;
  }

  /** The legal moves. */
  public List<String> moves() {
    return rows("move ");
  }

  /** What the seat sees as numbers, in a game that can be learned. */
  public List<Double> observation() {
    return new Words(String.join(" ", rows("observation "))).remaining(Double::valueOf);
  }

  /** With an observation, the number of each of moves(). */
  public List<Integer> actions() {
    return new Words(String.join(" ", rows("actions "))).remainingInts();
  }

  @Override
  protected void readFrame(List<String> lines) {
    this.lines = lines;
  }

  /** The rest of each line that has this start. */
  private List<String> rows(String start) {
    List<String> rows = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith(start)) {
        rows.add(line.substring(start.length()));
      }
    }
    return rows;
  }
}
