import { FramedGame } from "./framed.js";

export interface Played {
  readonly seat: number;
  readonly move: string;
}

/** A match of any small game. `endTurn` takes one of `moves`. */
export class Game extends FramedGame<string> {
  /** The text that everyone sees. */
  readonly board: string;
  /** The text that only this seat sees. */
  readonly private: string;
  /** All moves since this seat was last asked, unless the game hides something. */
  readonly played: readonly Played[];
  /** The legal moves. */
  readonly moves: readonly string[];
  /** What the seat sees as numbers, in a game that can be learned. */
  readonly observation: readonly number[];
  /** With an observation, the number of each of `moves`. */
  readonly actions: readonly number[];
}
