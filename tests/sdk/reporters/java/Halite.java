import arenasdk.halite.Constants;
import arenasdk.halite.Direction;
import arenasdk.halite.Game;
import arenasdk.halite.GameMap;
import arenasdk.halite.Player;
import arenasdk.halite.Position;
import arenasdk.halite.Ship;

final class Halite {
  static void play() {
    Game game = Game.connect();
    GameMap map = game.map();
    Constants rules = game.constants();
    game.log(Bot.words("setup", game.seat(), map.width(), map.height(), game.me().bank(),
        rules.maxTurns, rules.shipCost, rules.dropoffCost, rules.maxCargo, rules.extractRatio,
        rules.moveCostRatio));
    Bot.annotate(game);
    game.ready("reporter");
    while (game.nextTurn()) {
      for (Player player : game.players()) {
        String ships =
            Bot.all(player.ships(), s -> Bot.words(s.id(), s.owner(), cell(s.position()), s.cargo()));
        game.log(Bot.words("player", player.seat(), player.bank(),
            Bot.all(player.structures(), Halite::cell), "ships", ships));
      }
      map.claim(new Position(game.turn(), -1));
      game.me().ships().forEach(ship -> order(game, ship));
      if (game.turn() % 3 == 0) {
        game.spawn();
      }
      game.log(Bot.words("turn", game.turn(), game.turnsLeft(), digest(map)));
      game.endTurn();
    }
  }

  private static String cell(Position position) {
    return Bot.words(position.x(), position.y());
  }

  private static void order(Game game, Ship ship) {
    GameMap map = game.map();
    Position target = new Position(3 * game.turn() - 5 * ship.id(), 7 * ship.id() - game.turn());
    game.log(Bot.words("ship", ship.id(), game.isInspired(ship), game.canMove(ship),
        game.dropoffCost(ship), cell(map.wrap(target)), map.distance(ship.position(), target),
        Bot.all(map.directions(ship.position(), target), direction -> direction.letter)));
    game.move(ship, Direction.CARDINALS.get(ship.id() % 4));
    if ((ship.id() + game.turn()) % 5 == 0) {
      game.build(ship);
    } else if ((ship.id() + game.turn()) % 5 > 1) {
      game.log("goes " + game.navigate(ship, target).letter);
    }
  }

  private static int digest(GameMap map) {
    int sum = 0;
    for (int y = -1; y <= map.height(); y++) {
      for (int x = -1; x <= map.width(); x++) {
        Position cell = new Position(x, y);
        int[] values = {
          map.halite(cell),
          map.shipAt(cell).map(Ship::id).orElse(-1) + 1,
          map.structureOwner(cell).orElse(-1) + 1,
          map.isOccupied(cell) ? 1 : 0,
          map.isClaimed(cell) ? 1 : 0,
          map.isSafe(cell) ? 1 : 0
        };
        for (int value : values) {
          sum = (sum * 31 + value) % 1_000_003;
        }
      }
    }
    return sum;
  }
}
