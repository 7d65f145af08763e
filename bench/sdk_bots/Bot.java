import arenasdk.halite.Game;
import arenasdk.halite.Ship;

final class Bot {
  public static void main(String[] args) {
    Game game = Game.init("ours");
    while (game.nextTurn()) {
      for (Ship ship : game.me().ships()) {
        if (game.map().halite(ship.position()) < 1000) {
          game.navigate(ship, game.me().shipyard());
        }
      }
      game.endTurn();
    }
  }
}
