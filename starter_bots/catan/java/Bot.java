import arenasdk.catan.Action;
import arenasdk.catan.Board;
import arenasdk.catan.Board.Tile;
import arenasdk.catan.Game;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A Catan bot that gives each legal action a worth, and plays the best. */
public final class Bot {
  private final Game game;

  private Bot(Game game) {
    this.game = game;
  }

  static {
    System.setOut(System.err); // Stdout is for the arena, also before the game connects.
  }

  public static void main(String[] args) {
    Game.matches("starter", game -> new Bot(game).play());
  }

  private void play() {
    while (game.nextTurn()) {
      // Of equals this takes the first, which passes where passing is allowed.
      game.endTurn(Collections.max(game.legal(), Comparator.comparingInt(this::worth)));
    }
  }

  private int worth(Action action) {
    List<Integer> numbers = action.numbers();
    switch (action.kind()) {
      case CITY:
      case SETTLEMENT:
        return 100 + production(numbers.get(0));
      case KNIGHT:
      case BUY_DEV:
      case ROAD_BUILDING:
      case MONOPOLY:
      case YEAR_OF_PLENTY:
        return 50;
      case ROAD:
        return 2 + production(numbers.get(0)) + production(numbers.get(1));
      case BANK_TRADE:
        return game.hand().get(action.resources().get(1)) == 0 ? 1 : 0;
      case ROBBER:
        return damage(game.board().tiles().get(numbers.get(0)));
      case DISCARD:
        return game.hand().get(action.resources().get(0));
      default:
        return 0;
    }
  }

  private int production(int node) {
    int total = 0;
    for (Tile tile : game.board().tiles()) {
      total += tile.nodes().contains(node) ? odds(tile) : 0;
    }
    return total;
  }

  /** What the robber would cost the others on this tile, less what it would cost this seat. */
  private int damage(Tile tile) {
    Board board = game.board();
    int total = 0;
    for (int node : tile.nodes()) {
      Integer owner = board.settlements().getOrDefault(node, board.cities().get(node));
      if (owner != null) {
        total += owner == game.seat() ? -3 : 1;
      }
    }
    return odds(tile) * total;
  }

  /** In how many of 36 rolls the tile pays. */
  private static int odds(Tile tile) {
    return Math.max(0, 6 - Math.abs(7 - tile.number()));
  }
}
