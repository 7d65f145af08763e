//! Plays any legal move. `game.board` and `game.private` have the text that it sees, to choose better by.

use arena_sdk::small::Game;

/// A number below `bound`. The standard library has no generator, so this is a small one.
fn below(bound: usize, state: &mut u64) -> usize {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
    (*state >> 33) as usize % bound
}

fn main() {
    Game::matches("starter", |game| {
        let mut state = game.config.get("seed").unwrap_or(0);
        while game.next_turn() {
            game.end_turn(&game.moves[below(game.moves.len(), &mut state)]);
        }
    });
}
