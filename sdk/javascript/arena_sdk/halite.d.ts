import { Bot } from "./bot.js";

/**
 * A cell; x grows to the east and y to the south. The map takes any `{ x, y }` and wraps it.
 * It returns one object a cell, so its positions work with `===` and as keys of a Map or a Set.
 */
export interface Position {
  readonly x: number;
  readonly y: number;
}

export type Direction = "n" | "s" | "e" | "w" | "o";
export const Direction: Readonly<{ NORTH: "n"; SOUTH: "s"; EAST: "e"; WEST: "w"; STILL: "o" }>;
/** Every direction but `STILL`. */
export const CARDINALS: readonly Direction[];

/** A ship, as it was at the start of the turn. Its id stays the same. */
export interface Ship {
  readonly id: number;
  readonly owner: number;
  readonly position: Position;
  readonly cargo: number;
}

export interface Player {
  readonly seat: number;
  readonly bank: number;
  readonly shipyard: Position;
  readonly ships: readonly Ship[];
  readonly dropoffs: readonly Position[];
  /** The shipyard and the dropoffs. */
  readonly structures: Position[];
}

/** The numbers that most bots need. `config` has all of them, under their official names. */
export interface Constants {
  readonly maxTurns: number;
  readonly shipCost: number;
  readonly dropoffCost: number;
  readonly maxCargo: number;
  /** A ship mines its cell's halite divided by this, rounded up. */
  readonly extractRatio: number;
  /** Leaving a cell costs its halite divided by this, rounded down. */
  readonly moveCostRatio: number;
}

export class GameMap {
  private constructor();
  readonly width: number;
  readonly height: number;

  halite(position: Position): number;
  shipAt(position: Position): Ship | undefined;
  /** The seat whose shipyard or dropoff is on a cell. */
  structureOwner(position: Position): number | undefined;
  /** Whether a ship, anyone's, is on the cell now. */
  isOccupied(position: Position): boolean;
  /** Whether one of your ships ends this turn on the cell, given your orders so far. */
  isClaimed(position: Position): boolean;
  /** Whether the cell is neither claimed nor occupied by an opponent. */
  isSafe(position: Position): boolean;
  /** Keeps `navigate` off a cell for this turn. Orders claim their cells themselves. */
  claim(position: Position): void;
  /** The cell at any x and y. */
  at(x: number, y: number): Position;
  /** The same cell, with x and y inside the map. */
  wrap(position: Position): Position;
  /** The cell one move away. */
  step(position: Position, direction: Direction): Position;
  /** The fewest moves between two cells. */
  distance(from: Position, to: Position): number;
  /** The moves that lead closer: none, one or two, with east or west first. */
  directions(from: Position, to: Position): Direction[];
}

export class Game extends Bot<Readonly<Record<string, number | boolean>>> {
  readonly constants: Constants;
  /** From 1. */
  readonly turn: number;
  /** Turns after this one. */
  readonly turnsLeft: number;
  /** By seat. */
  readonly players: readonly Player[];
  readonly me: Player;
  readonly map: GameMap;

  /** Whether enough enemy ships are near for the ship to mine with a bonus this turn. */
  isInspired(ship: Ship): boolean;
  /** Whether the ship's cargo pays for leaving its cell. */
  canMove(ship: Ship): boolean;
  /** What the bank must hold for `build`. */
  dropoffCost(ship: Ship): number;
  /** Orders a move, safe or not. A later order for a ship replaces an earlier one. */
  move(ship: Ship, direction: Direction): void;
  /** Moves one safe step toward a cell, or else stays. Returns the direction taken. */
  navigate(ship: Ship, target: Position): Direction;
  /** Turns the ship into a dropoff. */
  build(ship: Ship): void;
  /** Buys a ship. It appears on the shipyard after this turn's moves. */
  spawn(): void;
  /** Sends this turn's orders. A ship without one stays and mines. */
  endTurn(): void;
}
