// A Halite III bot that mines, avoids collisions and brings its cargo home.

/** @import { Position, Ship } from "./arena_sdk/halite.js" */
import { CARDINALS, Direction, Game } from "./arena_sdk/halite.js";

const WORTH_MINING = 50;
const SIGHT = 4;

const game = Game.init("starter");
const { map, me } = game;
const homeward = new Set();

/** @param {Ship} ship */
function richestNearby({ position }) {
  let [best, bestWorth] = [position, 0];
  for (let x = position.x - SIGHT; x <= position.x + SIGHT; x++) {
    for (let y = position.y - SIGHT; y <= position.y + SIGHT; y++) {
      const cell = map.at(x, y);
      const worth = Math.floor(map.halite(cell) / (1 + map.distance(position, cell)));
      if (worth > bestWorth && !map.isOccupied(cell)) [best, bestWorth] = [cell, worth];
    }
  }
  return best;
}

/**
 * Heads for a cell. A blocked ship sometimes steps aside, so that two do not wait for each other.
 * @param {Ship} ship
 * @param {Position} target
 */
function travel(ship, target) {
  const aside = CARDINALS[(game.turn + ship.id) % 7];
  if (game.navigate(ship, target) === Direction.STILL && aside) {
    game.navigate(ship, map.step(ship.position, aside));
  }
}

/** @param {Ship} ship */
function command(ship) {
  const distance = map.distance(ship.position, me.shipyard);
  const closingTime = game.turnsLeft < distance + me.ships.length;
  if (distance === 0) {
    homeward.delete(ship.id);
  } else if (closingTime || ship.cargo >= (game.constants.maxCargo * 9) / 10) {
    homeward.add(ship.id);
  }

  if (closingTime && distance === 1) {
    // Ships that collide on their own shipyard still deliver their cargo.
    game.move(ship, map.directions(ship.position, me.shipyard)[0]);
  } else if (homeward.has(ship.id)) {
    travel(ship, me.shipyard);
  } else if (!closingTime && map.halite(ship.position) < WORTH_MINING) {
    travel(ship, richestNearby(ship));
  }
}

while (game.nextTurn()) {
  me.ships.forEach(command);
  const worthBuying = game.turn <= game.turnsLeft && me.bank >= game.constants.shipCost;
  if (worthBuying && map.isSafe(me.shipyard)) game.spawn();
  game.endTurn();
}
