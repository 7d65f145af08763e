// A Graphwar bot that fires straight at the nearest enemy, jumping as high as it may.

import { Game } from "./arena_sdk/graphwar.js";

/** @param {Game} game */
function fire(game) {
  const offsets = game.enemies.map(({ x, y }) => [x - game.shooter.x, y - game.shooter.y]);
  const [[dx, dy]] = offsets.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const slope = dy / dx;
  const jump = game.maxJump > 0 ? { height: game.maxJump, distance: dx } : undefined;
  if (game.mode === "y") {
    game.endTurn(`${slope}*x`, { jump });
  } else if (game.mode === "y'") {
    game.endTurn(`${slope}`, { jump });
  } else {
    game.endTurn("0", { jump, angle: (Math.atan(slope) * 180) / Math.PI });
  }
}

for (const game of Game.matches("starter")) {
  while (game.nextTurn()) fire(game);
}
