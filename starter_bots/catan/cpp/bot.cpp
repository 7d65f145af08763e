// A Catan bot that gives each legal action a worth, and plays the best.

#include <algorithm>

#include "arena_sdk/catan.hpp"

using namespace arena::catan;

// In how many of 36 rolls the tile pays.
int odds(const Tile& tile) { return std::max(0, 6 - std::abs(7 - tile.number)); }

int production(const Game& game, int node) {
    int total = 0;
    for (const Tile& tile : game.board.tiles) {
        if (std::count(tile.nodes.begin(), tile.nodes.end(), node) != 0) total += odds(tile);
    }
    return total;
}

// What the robber would cost the others on this tile, less what it would cost this seat.
int damage(const Game& game, const Tile& tile) {
    int total = 0;
    for (const int node : tile.nodes) {
        const auto& owners = game.board.cities.count(node) != 0 ? game.board.cities : game.board.settlements;
        if (owners.count(node) != 0) total += owners.at(node) == game.seat ? -3 : 1;
    }
    return odds(tile) * total;
}

int worth(const Game& game, const Action& action) {
    switch (action.kind) {
        case Kind::city:
        case Kind::settlement:
            return 100 + production(game, action.numbers[0]);
        case Kind::knight:
        case Kind::buy_dev:
        case Kind::road_building:
        case Kind::monopoly:
        case Kind::year_of_plenty:
            return 50;
        case Kind::road:
            return 2 + production(game, action.numbers[0]) + production(game, action.numbers[1]);
        case Kind::bank_trade:
            return game.hand[action.resources[1]] == 0 ? 1 : 0;
        case Kind::robber:
            return damage(game, game.board.tiles[action.numbers[0]]);
        case Kind::discard:
            return game.hand[action.resources[0]];
        default:
            return 0;
    }
}

void play(Game& game) {
    const auto worse = [&](const Action& a, const Action& b) { return worth(game, a) < worth(game, b); };
    while (game.next_turn()) {
        // Of equals this takes the first, which passes where passing is allowed.
        game.end_turn(*std::max_element(game.legal.begin(), game.legal.end(), worse));
    }
}

int main() { Game::matches("starter", play); }
