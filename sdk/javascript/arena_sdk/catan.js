// Catan. catan.d.ts describes each part.

import { FramedGame } from "./framed.js";
import { words } from "./link.js";

export const RESOURCES = Object.freeze(["WOOD", "BRICK", "SHEEP", "WHEAT", "ORE"]);
export const CARDS = Object.freeze(["KNIGHT", "YEAR_OF_PLENTY", "MONOPOLY", "ROAD_BUILDING", "VICTORY_POINT"]);

function counts(kinds, values) {
  return Object.fromEntries(kinds.map((kind, index) => [kind, values[index]]));
}

export class Action {
  constructor(text) {
    const [kind, ...rest] = words(text);
    this.kind = kind;
    this.numbers = rest.map(Number).filter(Number.isInteger);
    this.resources = rest.filter((word) => RESOURCES.includes(word));
    this.card = rest.find((word) => CARDS.includes(word)) ?? null;
    this.text = text;
  }

  static offer(give, get) {
    const sides = [give, get].flatMap((side) => RESOURCES.map((resource) => side[resource] ?? 0));
    return new Action(`OFFER ${sides.join(" ")}`);
  }

  toString() {
    return this.text;
  }
}

function readEvent(line) {
  const space = line.indexOf(" ");
  return { seat: Number(line.slice(0, space)), action: new Action(line.slice(space + 1)) };
}

export class Game extends FramedGame {
  static game = "catan";

  board = { tiles: [], ports: [], settlements: new Map(), cities: new Map(), roads: [] };

  _readBoard(lines) {
    for (const [key, id, word, ...rest] of lines.map(words)) {
      const place = { id: Number(id), resource: RESOURCES.includes(word) ? word : null };
      const values = rest.map(Number);
      if (key === "tile") {
        this.board.tiles.push({ ...place, number: values[0], cube: values.slice(1, 4), nodes: values.slice(4) });
      } else if (key === "port") {
        this.board.ports.push({ ...place, nodes: values });
      }
    }
  }

  _readFrame(lines) {
    this.seats = [];
    for (let at = 0; at < lines.length; ) {
      const [key, ...rest] = words(lines[at++]);
      if (key === "events" || key === "legal") {
        const listed = lines.slice(at, at + Number(rest[0]));
        this[key] = listed.map(key === "events" ? readEvent : (line) => new Action(line));
        at += listed.length;
      } else {
        this.#readLine(key, rest);
      }
    }
    for (const event of this.events) this.#placePiece(event);
  }

  _readEnding(lines) {
    this._readFrame(lines);
  }

  #readLine(key, rest) {
    const values = rest.map(Number);
    if (key === "turn") {
      [this.turn, this.current, , this.offersLeft, this.discardsLeft] = values;
      this.prompt = rest[2];
    } else if (key === "hand") {
      this.hand = counts(RESOURCES, values);
    } else if (key === "cards") {
      this.cards = counts(CARDS, values);
    } else if (key === "bank") {
      this.bank = counts(RESOURCES, values);
      this.deckSize = values[5];
    } else if (key === "table") {
      [this.robber, this.longestRoad, this.largestArmy] = values.map((value) => (value < 0 ? null : value));
    } else if (key === "offer") {
      this.offered = counts(RESOURCES, values);
      this.wanted = counts(RESOURCES, values.slice(5));
    } else if (key === "player") {
      const [, points, handSize, cardCount, knights, roadLength] = values;
      this.seats.push({ points, handSize, cardCount, knights, roadLength });
    }
  }

  #placePiece({ seat, action: { kind, numbers } }) {
    if (kind === "SETTLEMENT") {
      this.board.settlements.set(numbers[0], seat);
    } else if (kind === "CITY") {
      this.board.settlements.delete(numbers[0]);
      this.board.cities.set(numbers[0], seat);
    } else if (kind === "ROAD") {
      this.board.roads.push({ from: Math.min(...numbers), to: Math.max(...numbers), owner: seat });
    }
  }
}
