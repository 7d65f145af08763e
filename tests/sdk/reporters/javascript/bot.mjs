// Logs all that the SDK read. It must report and reply as reporters/python/bot.py does.

import * as catan from "./arena_sdk/catan.js";
import * as graphwar from "./arena_sdk/graphwar.js";
import * as halite from "./arena_sdk/halite.js";
import * as small from "./arena_sdk/small.js";

/** @typedef {halite.Game | catan.Game | graphwar.Game | small.Game} Game */

/** @type {(game: Game, ...parts: unknown[]) => void} */
const say = (game, ...parts) => game.log(parts.flat(2).map((part) => part ?? "-").join(" "));

/** @param {Game} game */
function annotate(game) {
  console.log("stray");
  game.note('a "quote", a \\, a\nbreak and an é');
  game.note("node", 7, "red");
  game.note("", [-1.5, 2], "#e69f00");
  game.metric("depth", 0.25);
}

/** @param {halite.GameMap} map */
function digest(map) {
  let sum = 0;
  for (let y = -1; y <= map.height; y++) {
    for (let x = -1; x <= map.width; x++) {
      const cell = { x, y };
      const values = [map.halite(cell), (map.shipAt(cell)?.id ?? -1) + 1, (map.structureOwner(cell) ?? -1) + 1];
      for (const value of [...values, map.isOccupied(cell), map.isClaimed(cell), map.isSafe(cell)]) {
        sum = (sum * 31 + Number(value)) % 1_000_003;
      }
    }
  }
  return sum;
}

/** @type {(game: halite.Game, ship: halite.Ship) => void} */
function order(game, ship) {
  const target = { x: 3 * game.turn - 5 * ship.id, y: 7 * ship.id - game.turn };
  const { x, y } = game.map.wrap(target);
  const way = [game.map.distance(ship.position, target), game.map.directions(ship.position, target)];
  say(game, "ship", ship.id, game.isInspired(ship), game.canMove(ship), game.dropoffCost(ship), x, y, way);
  game.move(ship, halite.CARDINALS[ship.id % 4]);
  if ((ship.id + game.turn) % 5 === 0) game.build(ship);
  if ((ship.id + game.turn) % 5 > 1) say(game, "goes", game.navigate(ship, target));
}

function playHalite() {
  const game = halite.Game.connect();
  const { map, constants: rules } = game;
  const prices = [rules.shipCost, rules.dropoffCost, rules.maxCargo, rules.extractRatio, rules.moveCostRatio];
  say(game, "setup", game.seat, map.width, map.height, game.me.bank, rules.maxTurns, prices);
  annotate(game);
  game.ready("reporter");
  while (game.nextTurn()) {
    for (const player of game.players) {
      const ships = player.ships.map((s) => [s.id, s.owner, s.position.x, s.position.y, s.cargo]);
      say(game, "player", player.seat, player.bank, player.structures.map(({ x, y }) => [x, y]), "ships", ships);
    }
    map.claim({ x: game.turn, y: -1 });
    for (const ship of game.me.ships) order(game, ship);
    if (game.turn % 3 === 0) game.spawn();
    say(game, "turn", game.turn, game.turnsLeft, digest(map));
    game.endTurn();
  }
}

/** @param {catan.Game | graphwar.Game | small.Game} game */
function opening(game) {
  const { seed, options, turn_timeout, init_timeout } = game.config;
  say(game, "opening", game.players, game.seat, seed, options.turn_limit, turn_timeout, init_timeout);
  annotate(game);
}

/** @param {catan.Action} action */
function describe({ kind, numbers, resources, card }) {
  return [kind, ...numbers, ...resources, card ?? ""];
}

/** @param {catan.Game} game */
function catanFrame(game) {
  const table = [game.deckSize, game.robber, game.longestRoad, game.largestArmy];
  say(game, "turn", game.turn, game.current, game.prompt, game.offersLeft, game.discardsLeft, table);
  const counts = [game.hand, game.cards, game.bank, game.offered, game.wanted].map(Object.values);
  say(game, "counts", counts, game.hand.WHEAT, game.cards.MONOPOLY);
  say(game, "seats", game.seats.map((s) => [s.points, s.handSize, s.cardCount, s.knights, s.roadLength]));
  const roads = game.board.roads.map((road) => [road.from, road.to, road.owner]);
  const pieces = [[...game.board.settlements], [...game.board.cities], roads];
  for (const rows of pieces) rows.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  say(game, "settlements", pieces[0], "cities", pieces[1], "roads", pieces[2]);
  say(game, "events", game.events.map(({ seat, action }) => [seat, ...describe(action)]));
  say(game, "legal", game.legal.map(describe));
}

/** @param {catan.Game} game */
function playCatan(game) {
  opening(game);
  for (const tile of game.board.tiles) say(game, "tile", tile.id, tile.resource, tile.number, tile.cube, tile.nodes);
  for (const port of game.board.ports) say(game, "port", port.id, port.resource, port.nodes);
  while (game.nextTurn()) {
    catanFrame(game);
    const offer = catan.Action.offer({ WOOD: 2 }, { ORE: 1 });
    game.endTurn(game.offersLeft > 0 && game.turn % 2 === 0 ? offer : game.legal[game.turn % game.legal.length]);
  }
  if (game.ranks.length === 0) return;
  catanFrame(game);
  say(game, "end", game.ranks, game.scores);
}

/** @param {graphwar.Game} game */
function playGraphwar(game) {
  opening(game);
  say(game, "rules", game.mode, game.maxJump, game.turnLimit, game.obstacles.map((o) => [o.x, o.y, o.radius, o.height]));
  while (game.nextTurn()) {
    const sides = [[game.shooter], game.allies, game.enemies].map((side) => side.map((s) => [s.id, s.x, s.y]));
    say(game, "turn", game.turn, sides[0], "allies", sides[1], "enemies", sides[2]);
    say(game, "craters", game.craters.map((c) => [c.x, c.y, c.radius]));
    say(game, "shots", game.shots.map((s) => [s.mine, s.end, s.x, s.y]));
    game.note("shooter", game.shooter);
    const clauses = { jump: { height: 2.5, distance: 0.00001 }, angle: -30, back: true };
    game.endTurn("x/2", game.turn % 3 === 0 ? {} : clauses);
  }
  say(game, "end", game.ranks, game.scores);
}

/** @param {string} text */
const visible = (text) => `[${text.replaceAll("\n", "|").replaceAll(" ", "_")}]`;

/** @param {small.Game} game */
function playSmall(game) {
  if ("title" in game.config.options) game.note(String(game.config.options.title));
  opening(game);
  while (game.nextTurn()) {
    say(game, "board", visible(game.board));
    say(game, "private", visible(game.private));
    say(game, "played", game.played.map(({ seat, move }) => [seat, `[${move}]`]));
    say(game, "moves", game.moves.map((move) => `[${move}]`));
    say(game, "observation", game.observation, "actions", game.actions);
    game.endTurn(game.moves[game.moves.length - 1]);
  }
  say(game, "end", game.ranks, game.scores);
}

if (process.argv[2] === "small") for (const game of small.Game.matches("reporter")) playSmall(game);
if (process.argv[2] === "halite") playHalite();
if (process.argv[2] === "catan") for (const game of catan.Game.matches("reporter")) playCatan(game);
if (process.argv[2] === "graphwar") for (const game of graphwar.Game.matches("reporter")) playGraphwar(game);
