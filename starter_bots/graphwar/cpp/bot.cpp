// A Graphwar bot that fires straight at the nearest enemy, jumping as high as it may.

#include <algorithm>
#include <cmath>

#include "arena_sdk/graphwar.hpp"

using namespace arena::graphwar;

Reply straight(Mode mode, double slope) {
    if (mode == Mode::curve) return {arena::to_text(slope) + "*x"};
    if (mode == Mode::first_derivative) return {arena::to_text(slope)};
    return Reply{"0"}.angle(std::atan(slope) * 180 / M_PI);
}

Reply aim(const Game& game, const Soldier& target) {
    const double dx = target.x - game.shooter.x;
    const Reply shot = straight(game.mode, (target.y - game.shooter.y) / dx);
    return game.max_jump > 0 ? shot.jump(game.max_jump, dx) : shot;
}

void play(Game& game) {
    const auto range = [&](const Soldier& enemy) {
        return std::hypot(enemy.x - game.shooter.x, enemy.y - game.shooter.y);
    };
    const auto nearer = [&](const Soldier& a, const Soldier& b) { return range(a) < range(b); };
    while (game.next_turn()) {
        game.end_turn(aim(game, *std::min_element(game.enemies.begin(), game.enemies.end(), nearer)));
    }
}

int main() { Game::matches("starter", play); }
