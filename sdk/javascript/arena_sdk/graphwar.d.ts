import { FramedGame } from "./framed.js";

/** Each side sees the board as if it fired to the right. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Soldier extends Point {
  readonly id: number;
}

export interface Crater extends Point {
  readonly radius: number;
}

export interface Obstacle extends Point {
  readonly radius: number;
  readonly height: number;
}

/** How and where a past shot ended. An enemy or an ally is one of the side that fired. */
export interface Shot extends Point {
  readonly mine: boolean;
  readonly end: "enemy" | "ally" | "obstacle" | "edge" | "undefined" | "exhausted";
}

export interface Clauses {
  /** A 3D shot that peaks at `height` and lands `distance` along x. */
  jump?: { height: number; distance: number };
  /** The firing angle in degrees, for the mode `y''` only. */
  angle?: number;
  /** Fire to the left. */
  back?: boolean;
}

export class Game extends FramedGame<string> {
  /** What a formula gives. */
  readonly mode: "y" | "y'" | "y''";
  /** 0 where 3D shots are switched off. */
  readonly maxJump: number;
  readonly turnLimit: number;
  readonly obstacles: readonly Obstacle[];
  readonly turn: number;
  readonly shooter: Soldier;
  readonly allies: readonly Soldier[];
  /** In firing order. */
  readonly enemies: readonly Soldier[];
  readonly craters: readonly Crater[];
  /** The last two, oldest first. */
  readonly shots: readonly Shot[];

  /** Fires along a formula, such as `0.3x + sin(x)`. */
  endTurn(formula: string, clauses?: Clauses): void;
}
