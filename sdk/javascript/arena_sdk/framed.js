// The turn loop of every game whose frames are counted blocks.

import { Bot } from "./bot.js";
import { atEnd, numbers, readLine, send } from "./link.js";

function readBlock() {
  return Array.from({ length: Number(readLine()) }, readLine);
}

/** A game fills in the static `game`, `_readBoard(lines)`, `_readFrame(lines)` and `_readEnding(lines)`. */
export class FramedGame extends Bot {
  ranks = [];
  scores = [];

  static *matches(name) {
    while (!atEnd()) {
      const game = this.init(name);
      yield game;
      if (game.ranks.length === 0) return;
      send("again");
    }
  }

  endTurn(reply) {
    send(reply);
  }

  _readSetup(seats) {
    const { game } = this.constructor;
    if ((this.config.wire ?? this.config.game) !== game) {
      throw new Error(`this bot is for ${game} games: check --game`);
    }
    this.players = seats;
    this._readBoard(readBlock());
  }

  _readTurn() {
    const lines = readBlock();
    if (lines[0] !== "end") {
      this._readFrame(lines);
      return true;
    }
    this.ranks = numbers(lines[1]);
    this.scores = numbers(lines[2]);
    this._readEnding(lines.slice(3));
    return false;
  }

  _readEnding() {}
}
