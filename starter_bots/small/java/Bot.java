import arenasdk.small.Game;
import java.util.List;
import java.util.Random;

/** Plays any legal move. board() and privateText() have what it sees, to choose better by. */
public final class Bot {
  static {
    System.setOut(System.err); // Stdout is for the arena, also before the game connects.
  }

  public static void main(String[] args) {
    Game.matches("starter", Bot::play);
  }

  private static void play(Game game) {
    Random rng = new Random((long) game.config().number("seed"));
    while (game.nextTurn()) {
      List<String> moves = game.moves();
      game.endTurn(moves.get(rng.nextInt(moves.size())));
    }
  }
}
