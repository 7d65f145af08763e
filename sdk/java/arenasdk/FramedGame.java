package arenasdk;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The turn loop of every game whose frames are counted blocks. R is a reply, and S a score. */
public abstract class FramedGame<R, S> extends Client {
  private final Function<String, S> readScore;
  private List<Integer> ranks = List.of();
  private List<S> scores = List.of();

  /** Reads up to the setup, which the game then reads with readBlock(). */
  protected FramedGame(String game, Function<String, S> readScore) throws IOException {
    this.readScore = readScore;
    String key = config().has("wire") ? "wire" : "game";
    if (!config().has(key) || !config().text(key).equals(game)) {
      throw new IllegalStateException("this bot is for " + game + " games: check --game");
    }
  }

  /** The number of seats. */
  public int players() {
    return seatCount;
  }

  /** By seat, once the game is over. */
  public List<Integer> ranks() {
    return ranks;
  }

  /** By seat, once the game is over. */
  public List<S> scores() {
    return scores;
  }

  /** Sends this turn's reply. */
  public void endTurn(R reply) {
    send(reply.toString());
  }

  protected abstract void readFrame(List<String> lines);

  /** Reads the game's own lines of the last frame, where it has any. */
  protected void readEnding(List<String> lines) {}

  @Override
  protected boolean readTurn() throws IOException {
    List<String> lines = readBlock();
    if (lines.isEmpty() || !lines.get(0).equals("end")) {
      readFrame(lines);
      return true;
    }
    ranks = new Words(lines.get(1)).remainingInts();
    scores = new Words(lines.get(2)).remaining(readScore);
    readEnding(lines.subList(3, lines.size()));
    return false;
  }

  protected static List<String> readBlock() throws IOException {
    List<String> lines = new ArrayList<>();
    for (int left = readWords().nextInt(); left > 0; left--) {
      lines.add(Link.readLine());
    }
    return lines;
  }

  protected static <G extends FramedGame<?, ?>> void playMatches(
      Supplier<G> connect, String name, Consumer<G> play) {
    while (!Link.atEnd()) {
      G game = connect.get();
      game.ready(name);
      play.accept(game);
      if (game.ranks().isEmpty()) {
        return;
      }
      send("again");
    }
  }
}
