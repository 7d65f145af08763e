import arenasdk.halite.Direction;
import arenasdk.halite.Game;
import arenasdk.halite.GameMap;
import arenasdk.halite.Position;
import arenasdk.halite.Ship;
import java.util.HashSet;
import java.util.Set;

/** A Halite III bot that mines, avoids collisions and brings its cargo home. */
public final class Bot {
  private static final int WORTH_MINING = 50;
  private static final int SIGHT = 4;

  private final Game game = Game.init("starter");
  private final GameMap map = game.map();
  private final Position home = game.me().shipyard();
  private final Set<Integer> homeward = new HashSet<>();

  static {
    System.setOut(System.err); // Stdout is for the arena, also before the game connects.
  }

  public static void main(String[] args) {
    new Bot().play();
  }

  private void play() {
    while (game.nextTurn()) {
      game.me().ships().forEach(this::command);
      boolean canPay = game.me().bank() >= game.constants().shipCost;
      if (canPay && game.turn() <= game.turnsLeft() && map.isSafe(home)) {
        game.spawn();
      }
      game.endTurn();
    }
  }

  private void command(Ship ship) {
    int distance = map.distance(ship.position(), home);
    boolean closingTime = game.turnsLeft() < distance + game.me().ships().size();
    if (distance == 0) {
      homeward.remove(ship.id());
    } else if (closingTime || ship.cargo() >= game.constants().maxCargo * 9 / 10) {
      homeward.add(ship.id());
    }

    if (closingTime && distance == 1) {
      // Ships that collide on their own shipyard still deliver their cargo.
      game.move(ship, map.directions(ship.position(), home).get(0));
    } else if (homeward.contains(ship.id())) {
      travel(ship, home);
    } else if (!closingTime && map.halite(ship.position()) < WORTH_MINING) {
      travel(ship, richestNearby(ship.position()));
    }
  }

  /** A blocked ship sometimes steps aside, so that two do not wait for each other. */
  private void travel(Ship ship, Position target) {
    int aside = (game.turn() + ship.id()) % 7;
    if (game.navigate(ship, target) == Direction.STILL && aside < 4) {
      game.navigate(ship, map.step(ship.position(), Direction.CARDINALS.get(aside)));
    }
  }

  private Position richestNearby(Position from) {
    Position best = from;
    int bestWorth = 0;
    for (int x = from.x() - SIGHT; x <= from.x() + SIGHT; x++) {
      for (int y = from.y() - SIGHT; y <= from.y() + SIGHT; y++) {
        Position cell = new Position(x, y);
        int worth = map.halite(cell) / (1 + map.distance(from, cell));
        if (worth > bestWorth && !map.isOccupied(cell)) {
          best = cell;
          bestWorth = worth;
        }
      }
    }
    return best;
  }
}
