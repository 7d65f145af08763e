// Halite III. halite.d.ts describes each part.

import { Bot } from "./bot.js";
import { numbers, readLine, send } from "./link.js";

export const Direction = Object.freeze({ NORTH: "n", SOUTH: "s", EAST: "e", WEST: "w", STILL: "o" });
export const CARDINALS = Object.freeze([Direction.NORTH, Direction.SOUTH, Direction.EAST, Direction.WEST]);

const OFFSETS = { n: [0, -1], s: [0, 1], e: [1, 0], w: [-1, 0], o: [0, 0] };

function modulo(value, side) {
  return ((value % side) + side) % side;
}

/** The offset the short way round; forward where both ways are as long. */
function shortest(offset, side) {
  const forward = modulo(offset, side);
  return 2 * forward <= side ? forward : forward - side;
}

function readNumbers() {
  return numbers(readLine());
}

export class GameMap {
  #halite;
  #positions;
  #ships = new Map();
  #structures = new Map();
  #claims = new Map();
  #seat;

  constructor(width, height, halite, seat) {
    this.#seat = seat;
    this.width = width;
    this.height = height;
    this.#halite = halite;
    this.#positions = halite.map((_, index) => Object.freeze({ x: index % width, y: Math.floor(index / width) }));
  }

  halite(position) {
    return this.#halite[this.#index(position.x, position.y)];
  }

  shipAt(position) {
    return this.#ships.get(this.#index(position.x, position.y));
  }

  structureOwner(position) {
    return this.#structures.get(this.#index(position.x, position.y));
  }

  isOccupied(position) {
    return this.shipAt(position) !== undefined;
  }

  isClaimed(position) {
    return this.#claims.get(this.#index(position.x, position.y)) > 0;
  }

  isSafe(position) {
    return !this.isClaimed(position) && !this._hasOpponentOf(this.#seat, position);
  }

  claim(position) {
    this._addClaims(position, 1);
  }

  at(x, y) {
    return this.#positions[this.#index(x, y)];
  }

  wrap(position) {
    return this.at(position.x, position.y);
  }

  step(position, direction) {
    const offset = OFFSETS[direction];
    return this.at(position.x + offset[0], position.y + offset[1]);
  }

  distance(from, to) {
    return Math.abs(shortest(to.x - from.x, this.width)) + Math.abs(shortest(to.y - from.y, this.height));
  }

  directions(from, to) {
    const dx = shortest(to.x - from.x, this.width);
    const dy = shortest(to.y - from.y, this.height);
    const moves = [];
    if (dx !== 0) moves.push(dx > 0 ? Direction.EAST : Direction.WEST);
    if (dy !== 0) moves.push(dy > 0 ? Direction.SOUTH : Direction.NORTH);
    return moves;
  }

  _clearShipsAndClaims() {
    this.#ships.clear();
    this.#claims.clear();
  }

  _hasOpponentOf(seat, position) {
    return (this.shipAt(position)?.owner ?? seat) !== seat;
  }

  _addClaims(position, count) {
    const index = this.#index(position.x, position.y);
    this.#claims.set(index, (this.#claims.get(index) ?? 0) + count);
  }

  _putHalite(x, y, halite) {
    this.#halite[this.#index(x, y)] = halite;
  }

  _putShip(id, owner, x, y, cargo) {
    const ship = { id, owner, position: this.at(x, y), cargo };
    this.#ships.set(this.#index(x, y), ship);
    if (owner === this.#seat) this.claim(ship.position);
    return ship;
  }

  _putStructure(owner, x, y) {
    this.#structures.set(this.#index(x, y), owner);
    return this.at(x, y);
  }

  #index(x, y) {
    return modulo(y, this.height) * this.width + modulo(x, this.width);
  }
}

class Player {
  ships = [];
  dropoffs = [];

  constructor(seat, shipyard, bank) {
    this.seat = seat;
    this.shipyard = shipyard;
    this.bank = bank;
  }

  get structures() {
    return [this.shipyard, ...this.dropoffs];
  }
}

export class Game extends Bot {
  turn = 0;
  #orders = new Map();

  get turnsLeft() {
    return this.constants.maxTurns - this.turn;
  }

  isInspired({ owner, position: { x, y } }) {
    const radius = this.config.INSPIRATION_RADIUS;
    let enemies = 0;
    for (let dx = -radius; dx <= radius; dx++) {
      for (let dy = Math.abs(dx) - radius; dy <= radius - Math.abs(dx); dy++) {
        if (this.map._hasOpponentOf(owner, { x: x + dx, y: y + dy })) enemies++;
      }
    }
    return this.config.INSPIRATION_ENABLED && enemies >= this.config.INSPIRATION_SHIP_COUNT;
  }

  canMove(ship) {
    const { MOVE_COST_RATIO: plain, INSPIRED_MOVE_COST_RATIO: inspired } = this.config;
    const ratio = plain !== inspired && this.isInspired(ship) ? inspired : plain;
    return ship.cargo >= Math.floor(this.map.halite(ship.position) / ratio);
  }

  dropoffCost(ship) {
    return Math.max(0, this.constants.dropoffCost - ship.cargo - this.map.halite(ship.position));
  }

  move(ship, direction) {
    if (!(direction in OFFSETS)) throw new TypeError(`${direction} is not a Direction`);
    const end = this.canMove(ship) ? this.map.step(ship.position, direction) : ship.position;
    this.#order(ship, `m ${ship.id} ${direction}`, end);
  }

  navigate(ship, target) {
    const closer = this.canMove(ship) ? this.map.directions(ship.position, target) : [];
    const direction = closer.find((way) => this.map.isSafe(this.map.step(ship.position, way))) ?? Direction.STILL;
    this.move(ship, direction);
    return direction;
  }

  build(ship) {
    this.#order(ship, `c ${ship.id}`, null);
  }

  spawn() {
    this.map.claim(this.me.shipyard);
    this.#orders.set("spawn", { command: "g" });
  }

  endTurn() {
    send(Array.from(this.#orders.values(), (order) => order.command).join(" "));
  }

  #order(ship, command, end) {
    if (ship.owner !== this.seat) throw new Error(`ship ${ship.id} is not yours`);
    const before = this.#orders.has(ship.id) ? this.#orders.get(ship.id).end : ship.position;
    if (before) this.map._addClaims(before, -1);
    if (end) this.map.claim(end);
    this.#orders.set(ship.id, { command, end });
  }

  _readSetup(seats) {
    const { config } = this;
    if (!("MAX_TURNS" in config)) throw new Error("this bot needs --game halite");
    this.constants = {
      maxTurns: config.MAX_TURNS,
      shipCost: config.NEW_ENTITY_ENERGY_COST,
      dropoffCost: config.DROPOFF_COST,
      maxCargo: config.MAX_ENERGY,
      extractRatio: config.EXTRACT_RATIO,
      moveCostRatio: config.MOVE_COST_RATIO,
    };
    const shipyards = Array.from({ length: seats }, readNumbers);
    const [width, height] = readNumbers();
    this.map = new GameMap(width, height, Array.from({ length: height }, readNumbers).flat(), this.seat);
    this.players = shipyards.map(
      ([seat, x, y]) => new Player(seat, this.map._putStructure(seat, x, y), config.INITIAL_ENERGY),
    );
    this.me = this.players[this.seat];
  }

  _readTurn() {
    this.turn = Number(readLine());
    this.#orders.clear();
    this.map._clearShipsAndClaims();
    for (let left = this.players.length; left > 0; left--) this.#readPieces();
    for (let left = Number(readLine()); left > 0; left--) {
      const [x, y, halite] = readNumbers();
      this.map._putHalite(x, y, halite);
    }
    return true;
  }

  #readPieces() {
    const [owner, ships, dropoffs, bank] = readNumbers();
    const player = Object.assign(this.players[owner], { bank, ships: [], dropoffs: [] });
    while (player.ships.length < ships) {
      const [id, x, y, cargo] = readNumbers();
      player.ships.push(this.map._putShip(id, owner, x, y, cargo));
    }
    while (player.dropoffs.length < dropoffs) {
      const [, x, y] = readNumbers();
      player.dropoffs.push(this.map._putStructure(owner, x, y));
    }
  }
}
