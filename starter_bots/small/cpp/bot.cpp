// Plays any legal move. `game.board` and `game.private_text` have the text that it sees, to choose better by.

#include <cstdint>
#include <random>

#include "arena_sdk/small.hpp"

using arena::small::Game;

void play(Game& game) {
    std::mt19937_64 rng(static_cast<std::uint64_t>(game.config.number("seed").value_or(0)));
    while (game.next_turn()) game.end_turn(game.moves[rng() % game.moves.size()]);
}

int main() { Game::matches("starter", play); }
