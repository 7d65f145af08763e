#include "arena_sdk/halite.hpp"

int main() {
    auto game = arena::halite::Game::init("ours");
    while (game.next_turn()) {
        for (const auto& ship : game.me().ships) {
            if (game.map.halite(ship.position) < 1000) game.navigate(ship, game.me().shipyard);
        }
        game.end_turn();
    }
}
