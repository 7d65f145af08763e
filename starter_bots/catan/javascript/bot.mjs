// A Catan bot that gives each legal action a worth, and plays the best.

/** @import { Action, Tile } from "./arena_sdk/catan.js" */
import { Game } from "./arena_sdk/catan.js";

/**
 * In how many of 36 rolls the tile pays.
 * @param {Tile} tile
 */
function odds(tile) {
  return Math.max(0, 6 - Math.abs(7 - tile.number));
}

/**
 * @param {Game} game
 * @param {number} node
 */
function production(game, node) {
  return game.board.tiles.reduce((total, tile) => total + (tile.nodes.includes(node) ? odds(tile) : 0), 0);
}

/**
 * What the robber would cost the others on this tile, less what it would cost this seat.
 * @param {Game} game
 * @param {Tile} tile
 */
function damage(game, tile) {
  let total = 0;
  for (const node of tile.nodes) {
    const owner = game.board.settlements.get(node) ?? game.board.cities.get(node);
    if (owner !== undefined) total += owner === game.seat ? -3 : 1;
  }
  return odds(tile) * total;
}

/**
 * @param {Game} game
 * @param {Action} action
 */
function worth(game, { kind, numbers, resources }) {
  switch (kind) {
    case "CITY":
    case "SETTLEMENT":
      return 100 + production(game, numbers[0]);
    case "KNIGHT":
    case "BUY_DEV":
    case "ROAD_BUILDING":
    case "MONOPOLY":
    case "YEAR_OF_PLENTY":
      return 50;
    case "ROAD":
      return 2 + production(game, numbers[0]) + production(game, numbers[1]);
    case "BANK_TRADE":
      return game.hand[resources[1]] === 0 ? 1 : 0;
    case "ROBBER":
      return damage(game, game.board.tiles[numbers[0]]);
    case "DISCARD":
      return game.hand[resources[0]];
    default:
      return 0;
  }
}

for (const game of Game.matches("starter")) {
  while (game.nextTurn()) {
    // Of equals this takes the first, which passes where passing is allowed.
    const worths = game.legal.map((action) => worth(game, action));
    game.endTurn(game.legal[worths.indexOf(Math.max(...worths))]);
  }
}
