import { Bot } from "./bot.js";

export interface Config {
  readonly game: string;
  /** "small" in a small game. */
  readonly wire?: string;
  readonly protocol: number;
  /** Seconds, or null for no limit. */
  readonly turn_timeout: number | null;
  readonly init_timeout: number | null;
  readonly time_bank: number;
  /** For the bot's own use. */
  readonly seed: number;
  readonly options: Readonly<Record<string, unknown>>;
}

export abstract class FramedGame<Reply> extends Bot<Config> {
  /** One game after another, for as long as the arena keeps this process. */
  static matches<G>(this: { prototype: G }, name: string): Generator<G, void>;

  /** The number of seats. */
  readonly players: number;
  /** By seat, once the game is over. */
  readonly ranks: readonly number[];
  readonly scores: readonly number[];

  /** Sends this turn's reply. */
  endTurn(reply: Reply): void;
}
