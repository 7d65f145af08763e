// Plays any legal move. `game.board` and `game.private` have the text that it sees, to choose better by.

import { Game } from "./arena_sdk/small.js";

/**
 * Numbers from 0 to 1. Math.random takes no seed, and without one a match cannot be played again.
 * @param {number} seed
 */
function generator(seed) {
  const modulus = 2 ** 31 - 1;
  let state = 1 + (seed % (modulus - 1));
  return () => (state = (state * 48271) % modulus) / modulus;
}

for (const game of Game.matches("starter")) {
  const random = generator(game.config.seed);
  while (game.nextTurn()) game.endTurn(game.moves[Math.floor(random() * game.moves.length)]);
}
