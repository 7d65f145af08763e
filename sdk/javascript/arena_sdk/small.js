// Any small game. small.d.ts describes each part.

import { FramedGame } from "./framed.js";
import { numbers } from "./link.js";

/** For each line that starts with the key, the rest of it. */
function rows(lines, key) {
  return lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
}

export class Game extends FramedGame {
  static game = "small";

  _readBoard(lines) {
    this._readFrame(lines);
  }

  _readFrame(lines) {
    this.board = rows(lines, "board").join("\n");
    this.private = rows(lines, "private").join("\n");
    this.played = rows(lines, "played").map((row) => {
      return { seat: parseInt(row), move: row.slice(row.indexOf(" ") + 1) };
    });
    this.moves = rows(lines, "move");
    this.observation = rows(lines, "observation").flatMap(numbers);
    this.actions = rows(lines, "actions").flatMap(numbers);
  }
}
