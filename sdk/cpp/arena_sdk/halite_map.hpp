// Halite III: the wrapping map, and what stands on it.
#pragma once

#include <array>
#include <cstdlib>
#include <optional>
#include <vector>

namespace arena::halite {

/// A cell; x grows to the east and y to the south. The map wraps any position that it is given.
struct Position {
    int x = 0;
    int y = 0;

    friend bool operator==(Position a, Position b) { return a.x == b.x && a.y == b.y; }
    friend bool operator!=(Position a, Position b) { return !(a == b); }
    friend bool operator<(Position a, Position b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }
};

enum class Direction : char { north = 'n', south = 's', east = 'e', west = 'w', still = 'o' };

inline constexpr std::array cardinals{Direction::north, Direction::south, Direction::east, Direction::west};

/// A ship, as it was at the start of the turn. Its id stays the same.
struct Ship {
    int id = 0;
    int owner = 0;
    Position position;
    int cargo = 0;
};

class Map {
public:
    int width = 0;
    int height = 0;

    [[nodiscard]] int halite(Position position) const { return cell(position).halite; }
    [[nodiscard]] std::optional<Ship> ship_at(Position position) const { return cell(position).ship; }

    /// The seat whose shipyard or dropoff is on a cell.
    [[nodiscard]] std::optional<int> structure_owner(Position position) const {
        return cell(position).structure_owner;
    }

    /// Whether a ship, anyone's, is on the cell now.
    [[nodiscard]] bool is_occupied(Position position) const { return cell(position).ship.has_value(); }

    /// Whether one of your ships ends this turn on the cell, given your orders so far.
    [[nodiscard]] bool is_claimed(Position position) const { return cell(position).claims > 0; }

    /// Whether the cell is neither claimed nor occupied by an opponent.
    [[nodiscard]] bool is_safe(Position position) const {
        return !is_claimed(position) && !has_opponent_of(seat_, position);
    }

    /// Keeps `navigate` off a cell for this turn. Orders claim their cells themselves.
    void claim(Position position) { ++mark(position).claims; }

    /// The same cell, with x and y inside the map.
    [[nodiscard]] Position wrap(Position position) const {
        return {modulo(position.x, width), modulo(position.y, height)};
    }

    /// The cell one move away.
    [[nodiscard]] Position step(Position position, Direction direction) const {
        if (direction == Direction::north) --position.y;
        if (direction == Direction::south) ++position.y;
        if (direction == Direction::east) ++position.x;
        if (direction == Direction::west) --position.x;
        return wrap(position);
    }

    /// The fewest moves between two cells.
    [[nodiscard]] int distance(Position from, Position to) const {
        return std::abs(shortest(to.x - from.x, width)) + std::abs(shortest(to.y - from.y, height));
    }

    /// The moves that lead closer: none, one or two, with east or west first.
    [[nodiscard]] std::vector<Direction> directions(Position from, Position to) const {
        const int dx = shortest(to.x - from.x, width);
        const int dy = shortest(to.y - from.y, height);
        std::vector<Direction> moves;
        if (dx != 0) moves.push_back(dx > 0 ? Direction::east : Direction::west);
        if (dy != 0) moves.push_back(dy > 0 ? Direction::south : Direction::north);
        return moves;
    }

private:
    friend class Game;

    struct Cell {
        int halite = 0;
        int claims = 0;
        std::optional<Ship> ship;
        std::optional<int> structure_owner;
    };

    static int modulo(int value, int side) {
        const int rest = value % side;
        return rest < 0 ? rest + side : rest;
    }

    /// The offset the short way round; forward where both ways are as long.
    static int shortest(int offset, int side) {
        const int forward = modulo(offset, side);
        return 2 * forward <= side ? forward : forward - side;
    }

    [[nodiscard]] int index(Position position) const {
        const auto [x, y] = wrap(position);
        return y * width + x;
    }

    [[nodiscard]] const Cell& cell(Position position) const { return cells_[index(position)]; }
    Cell& cell(Position position) { return cells_[index(position)]; }

    [[nodiscard]] bool has_opponent_of(int seat, Position position) const {
        const auto& ship = cell(position).ship;
        return ship && ship->owner != seat;
    }

    /// The cell, whose ship and claims are then cleared at the next turn.
    Cell& mark(Position position) { return cells_[marked_.emplace_back(index(position))]; }

    void clear_marked() {
        for (const int index : marked_) {
            cells_[index].ship.reset();
            cells_[index].claims = 0;
        }
        marked_.clear();
    }

    int seat_ = 0;
    std::vector<Cell> cells_;
    std::vector<int> marked_;
};

}  // namespace arena::halite
