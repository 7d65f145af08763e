/** Where the viewer shows a note: a node's id, a cell or a point, or `[]` for the turn. */
export type Place = number | readonly number[] | { readonly x: number; readonly y: number };

/** Importing a game takes stdout for the wire: from then on, `console.log` goes to stderr. */
export abstract class Bot<Config> {
  /** Reads the setup and sends the name. */
  static init<G>(this: { prototype: G }, name: string): G;
  /** Reads the setup alone: warm up, then call `ready`. Exits if the arena has hung up. */
  static connect<G>(this: { prototype: G }): G;

  protected constructor();
  readonly config: Config;
  /** This bot's seat, from 0. */
  readonly seat: number;

  /** Sends the name, which starts the game. */
  ready(name: string): void;
  /** Waits for the next frame. False once the game is over. */
  nextTurn(): boolean;
  /** Writes a line to `bot-SEAT-XXXXXXXX.log`, or to stderr if that file cannot be made. */
  log(...values: unknown[]): void;
  /** Shows text, a colour or both in the viewer. */
  note(text: string, at?: Place, color?: string): void;
  /** Reports a number; batch summaries show its mean. */
  metric(name: string, value: number): void;
}
