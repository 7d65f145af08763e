import { FramedGame } from "./framed.js";

export type Resource = "WOOD" | "BRICK" | "SHEEP" | "WHEAT" | "ORE";
export type Card = "KNIGHT" | "YEAR_OF_PLENTY" | "MONOPOLY" | "ROAD_BUILDING" | "VICTORY_POINT";
export const RESOURCES: readonly Resource[];
export const CARDS: readonly Card[];
export type Resources = Readonly<Record<Resource, number>>;

export type Prompt =
  | "SETUP_SETTLEMENT" | "SETUP_ROAD" | "ROLL" | "PLAY" | "DISCARD"
  | "ROBBER" | "FREE_ROAD" | "ANSWER" | "CONFIRM" | "OVER";

/** The first word of a reply. The last two are only found in events. */
export type Kind =
  | "ROLL" | "END_TURN" | "SETTLEMENT" | "CITY" | "ROAD" | "BUY_DEV" | "KNIGHT" | "ROAD_BUILDING"
  | "MONOPOLY" | "YEAR_OF_PLENTY" | "DISCARD" | "ROBBER" | "BANK_TRADE" | "OFFER" | "ACCEPT" | "REJECT"
  | "CONFIRM" | "CANCEL" | "GAIN" | "EJECTED";

/**
 * A reply, with the words after its kind sorted by type: `BANK_TRADE ORE 4 WOOD` has the numbers `[4]`
 * and the resources `["ORE", "WOOD"]`.
 */
export class Action {
  constructor(text: string);
  /** An offer to the other seats: the one reply that `legal` does not list. */
  static offer(give: Partial<Resources>, get: Partial<Resources>): Action;

  readonly kind: Kind;
  readonly numbers: readonly number[];
  readonly resources: readonly Resource[];
  /** In an event: the card that you bought. */
  readonly card: Card | null;
  readonly text: string;
}

/** Something that happened. Its action ends with the outcome, such as the dice, where you saw one. */
export interface Event {
  readonly seat: number;
  readonly action: Action;
}

export interface Tile {
  readonly id: number;
  /** Null for the desert. */
  readonly resource: Resource | null;
  readonly number: number;
  readonly cube: readonly [number, number, number];
  /** Clockwise from the top. */
  readonly nodes: readonly number[];
}

export interface Port {
  readonly id: number;
  /** Null for a 3:1 port. */
  readonly resource: Resource | null;
  readonly nodes: readonly [number, number];
}

/** `from` is the lower node. */
export interface Road {
  readonly from: number;
  readonly to: number;
  readonly owner: number;
}

export interface Board {
  readonly tiles: readonly Tile[];
  readonly ports: readonly Port[];
  /** Owners, by node. */
  readonly settlements: ReadonlyMap<number, number>;
  readonly cities: ReadonlyMap<number, number>;
  readonly roads: readonly Road[];
}

/** What everyone knows of a seat. */
export interface Seat {
  readonly points: number;
  /** Its number of resource cards. */
  readonly handSize: number;
  /** Its number of unplayed development cards. */
  readonly cardCount: number;
  readonly knights: number;
  readonly roadLength: number;
}

export class Game extends FramedGame<Action | string> {
  readonly board: Board;
  readonly turn: number;
  /** The seat whose turn it is. */
  readonly current: number;
  readonly prompt: Prompt;
  readonly offersLeft: number;
  readonly discardsLeft: number;
  readonly hand: Resources;
  readonly cards: Readonly<Record<Card, number>>;
  readonly bank: Resources;
  /** The number of development cards left. */
  readonly deckSize: number;
  /** The robber's tile. */
  readonly robber: number;
  readonly longestRoad: number | null;
  readonly largestArmy: number | null;
  /** What the current seat offers to give; all 0 with no offer open. */
  readonly offered: Resources;
  readonly wanted: Resources;
  readonly seats: readonly Seat[];
  /** All that happened since your last frame. */
  readonly events: readonly Event[];
  /** Where the prompt can be passed, the first does so. */
  readonly legal: readonly Action[];
}
