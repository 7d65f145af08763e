// Graphwar. graphwar.d.ts describes each part.

import { FramedGame } from "./framed.js";
import { words } from "./link.js";

/** For each line that starts with the key, its other words. */
function rows(lines, key) {
  return lines.filter((line) => line.startsWith(`${key} `)).map((line) => words(line).slice(1));
}

function numberRows(lines, key) {
  return rows(lines, key).map((row) => row.map(Number));
}

function soldiers(lines, key) {
  return numberRows(lines, key).map(([id, x, y]) => ({ id, x, y }));
}

export class Game extends FramedGame {
  static game = "graphwar";

  endTurn(formula, { jump, angle, back } = {}) {
    const parts = [formula];
    if (jump !== undefined) parts.push(`jump ${jump.height} ${jump.distance}`);
    if (angle !== undefined) parts.push(`angle ${angle}`);
    if (back) parts.push("back");
    super.endTurn(parts.join("; "));
  }

  _readBoard(lines) {
    const [[mode, maxJump, turnLimit]] = rows(lines, "rules");
    this.mode = mode;
    this.maxJump = Number(maxJump);
    this.turnLimit = Number(turnLimit);
    this.obstacles = numberRows(lines, "obstacle").map(([x, y, radius, height]) => ({ x, y, radius, height }));
  }

  _readFrame(lines) {
    [[this.turn]] = numberRows(lines, "turn");
    [this.shooter] = soldiers(lines, "shooter");
    this.allies = soldiers(lines, "ally");
    this.enemies = soldiers(lines, "enemy");
    this.craters = numberRows(lines, "crater").map(([x, y, radius]) => ({ x, y, radius }));
    this.shots = rows(lines, "shot").map(([who, end, x, y]) => {
      return { mine: who === "mine", end, x: Number(x), y: Number(y) };
    });
  }
}
