import { Game } from "./arena_sdk/halite.js";

const game = Game.init("ours");
while (game.nextTurn()) {
  for (const ship of game.me.ships) {
    if (game.map.halite(ship.position) < 1000) game.navigate(ship, game.me.shipyard);
  }
  game.endTurn();
}
