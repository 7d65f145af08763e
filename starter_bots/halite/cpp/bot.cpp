// A Halite III bot that mines, avoids collisions and brings its cargo home.

#include <set>

#include "arena_sdk/halite.hpp"

using namespace arena::halite;

constexpr int worth_mining = 50;
constexpr int sight = 4;

Position richest_nearby(const Game& game, const Ship& ship) {
    Position best = ship.position;
    int best_worth = 0;
    for (int x = ship.position.x - sight; x <= ship.position.x + sight; ++x) {
        for (int y = ship.position.y - sight; y <= ship.position.y + sight; ++y) {
            const Position cell{x, y};
            const int worth = game.map.halite(cell) / (1 + game.map.distance(ship.position, cell));
            if (worth > best_worth && !game.map.is_occupied(cell)) {
                best = cell;
                best_worth = worth;
            }
        }
    }
    return best;
}

// Heads for a cell. A blocked ship sometimes steps aside, so that two do not wait for each other.
void travel(Game& game, const Ship& ship, Position target) {
    const int aside = (game.turn + ship.id) % 7;
    if (game.navigate(ship, target) == Direction::still && aside < 4) {
        game.navigate(ship, game.map.step(ship.position, cardinals[aside]));
    }
}

void command(Game& game, const Ship& ship, std::set<int>& homeward) {
    const Position home = game.me().shipyard;
    const int distance = game.map.distance(ship.position, home);
    const bool closing_time = game.turns_left() < distance + static_cast<int>(game.me().ships.size());
    if (distance == 0) {
        homeward.erase(ship.id);
    } else if (closing_time || ship.cargo >= game.constants.max_cargo * 9 / 10) {
        homeward.insert(ship.id);
    }

    if (closing_time && distance == 1) {
        // Ships that collide on their own shipyard still deliver their cargo.
        game.move(ship, game.map.directions(ship.position, home)[0]);
    } else if (homeward.count(ship.id) != 0) {
        travel(game, ship, home);
    } else if (!closing_time && game.map.halite(ship.position) < worth_mining) {
        travel(game, ship, richest_nearby(game, ship));
    }
}

int main() {
    Game game = Game::init("starter");
    std::set<int> homeward;
    while (game.next_turn()) {
        for (const Ship& ship : game.me().ships) command(game, ship, homeward);
        const bool worth_buying = game.turn <= game.turns_left() && game.me().bank >= game.constants.ship_cost;
        if (worth_buying && game.map.is_safe(game.me().shipyard)) game.spawn();
        game.end_turn();
    }
}
