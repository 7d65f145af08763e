// What the Game of every game offers: its name, the log file, notes and metrics.

import { HungUp, builtin, numbers, readLine, send, write } from "./link.js";

let logFile;

function openLog(seat) {
  const tag = Math.floor(Math.random() * 2 ** 32).toString(16).padStart(8, "0");
  try {
    return builtin("node:fs").openSync(`bot-${seat}-${tag}.log`, "wx");
  } catch {
    return 2;
  }
}

function annotate(annotation) {
  write(2, `@arena ${JSON.stringify(annotation)}\n`);
}

/** A game fills in `_readSetup(seats)` and `_readTurn()`. */
export class Bot {
  static init(name) {
    const game = this.connect();
    game.ready(name);
    return game;
  }

  static connect() {
    const game = new this();
    try {
      game.config = JSON.parse(readLine());
      const [seats, seat] = numbers(readLine());
      game.seat = seat;
      game._readSetup(seats);
    } catch (error) {
      if (error instanceof HungUp) process.exit(0);
      throw error;
    }
    return game;
  }

  ready(name) {
    send(name);
  }

  nextTurn() {
    try {
      return this._readTurn();
    } catch (error) {
      if (error instanceof HungUp) return false;
      throw error;
    }
  }

  log(...values) {
    logFile ??= openLog(this.seat);
    write(logFile, `${builtin("node:util").format(...values)}\n`);
  }

  note(text, at = [], color = "") {
    if (typeof at === "number") at = [at];
    annotate({ text, at: Array.isArray(at) ? at : [at.x, at.y], color });
  }

  metric(name, value) {
    annotate({ metric: name, value });
  }
}
