// Halite III.
#pragma once

#include "bot.hpp"
#include "halite_map.hpp"

namespace arena::halite {

/// The numbers that most bots need. `Game::config` has all of them, under their official names.
struct Constants {
    int max_turns = 0;
    int ship_cost = 0;
    int dropoff_cost = 0;
    int max_cargo = 0;
    int extract_ratio = 0;    ///< A ship mines its cell's halite divided by this, rounded up.
    int move_cost_ratio = 0;  ///< Leaving a cell costs its halite divided by this, rounded down.
    int inspired_move_cost_ratio = 0;
    bool inspiration_enabled = false;
    int inspiration_radius = 0;
    int inspiration_ship_count = 0;
};

struct Player {
    int seat = 0;
    int bank = 0;
    Position shipyard;
    std::vector<Ship> ships;
    std::vector<Position> dropoffs;

    /// The shipyard and the dropoffs.
    [[nodiscard]] std::vector<Position> structures() const {
        std::vector<Position> all{shipyard};
        all.insert(all.end(), dropoffs.begin(), dropoffs.end());
        return all;
    }
};

/// One match.
class Game : public Bot {
public:
    Constants constants;
    int turn = 0;  ///< From 1.
    std::vector<Player> players;
    Map map;

    /// Reads the map and sends the name.
    static Game init(std::string_view name) {
        Game game = connect();
        game.ready(name);
        return game;
    }

    /// Reads the map alone: warm up, then call `ready`. Exits if the arena has hung up.
    static Game connect() try {
        Game game;
        game.read_opening();
        return game;
    } catch (const detail::HungUp&) {
        std::exit(0);
    }

    /// Waits for the next frame. False once the game is over.
    bool next_turn() try {
        turn = link_->read_words().integer();
        orders_.clear();
        spawning_ = false;
        map.clear_marked();
        for (std::size_t left = players.size(); left > 0; --left) read_pieces();
        for (int left = link_->read_words().integer(); left > 0; --left) {
            const auto [x, y, halite] = read_numbers<3>();
            map.cell({x, y}).halite = halite;
        }
        return true;
    } catch (const detail::HungUp&) {
        return false;
    }

    [[nodiscard]] const Player& me() const { return players[seat]; }

    /// Turns after this one.
    [[nodiscard]] int turns_left() const { return constants.max_turns - turn; }

    /// Whether enough enemy ships are near for the ship to mine with a bonus this turn.
    [[nodiscard]] bool is_inspired(const Ship& ship) const {
        const int radius = constants.inspiration_radius;
        int enemies = 0;
        for (int dx = -radius; dx <= radius; ++dx) {
            for (int dy = std::abs(dx) - radius; dy <= radius - std::abs(dx); ++dy) {
                if (map.has_opponent_of(ship.owner, {ship.position.x + dx, ship.position.y + dy})) ++enemies;
            }
        }
        return constants.inspiration_enabled && enemies >= constants.inspiration_ship_count;
    }

    /// Whether the ship's cargo pays for leaving its cell.
    [[nodiscard]] bool can_move(const Ship& ship) const {
        const int plain = constants.move_cost_ratio;
        const int inspired = constants.inspired_move_cost_ratio;
        return ship.cargo >= map.halite(ship.position) / (plain != inspired && is_inspired(ship) ? inspired : plain);
    }

    /// What the bank must hold for `build`.
    [[nodiscard]] int dropoff_cost(const Ship& ship) const {
        return std::max(0, constants.dropoff_cost - ship.cargo - map.halite(ship.position));
    }

    /// Orders a move, safe or not. A later order for a ship replaces an earlier one.
    void move(const Ship& ship, Direction direction) {
        order(ship, "m " + std::to_string(ship.id) + ' ' + static_cast<char>(direction),
              can_move(ship) ? map.step(ship.position, direction) : ship.position);
    }

    /// Moves one safe step toward a cell, or else stays. Returns the direction taken.
    Direction navigate(const Ship& ship, Position target) {
        const auto closer = map.directions(ship.position, target);
        const auto safe = std::find_if(closer.begin(), closer.end(), [&](Direction direction) {
            return map.is_safe(map.step(ship.position, direction));
        });
        const Direction direction = safe != closer.end() && can_move(ship) ? *safe : Direction::still;
        move(ship, direction);
        return direction;
    }

    /// Turns the ship into a dropoff.
    void build(const Ship& ship) { order(ship, "c " + std::to_string(ship.id), std::nullopt); }

    /// Buys a ship. It appears on the shipyard after this turn's moves.
    void spawn() {
        spawning_ = true;
        map.claim(me().shipyard);
    }

    /// Sends this turn's orders. A ship without one stays and mines.
    void end_turn() const {
        std::string line = spawning_ ? "g" : "";
        for (const auto& [id, order] : orders_) line.append(line.empty() ? "" : " ").append(order.command);
        link_->send(line);
    }

private:
    struct Order {
        std::string command;
        std::optional<Position> end;
    };

    Game() = default;

    void order(const Ship& ship, std::string command, std::optional<Position> end) {
        if (ship.owner != seat) throw std::invalid_argument("ship " + std::to_string(ship.id) + " is not yours");
        Order& current = orders_.try_emplace(ship.id, Order{"", ship.position}).first->second;
        if (current.end) --map.mark(*current.end).claims;
        if (end) map.claim(*end);
        current = {std::move(command), end};
    }

    template <std::size_t count>
    std::array<int, count> read_numbers() {
        return link_->read_words().integers<count>();
    }

    [[nodiscard]] int constant(const std::string& key) const {
        const auto value = config.number(key);
        if (!value) throw std::runtime_error("this bot needs --game halite: the config has no " + key);
        return static_cast<int>(*value);
    }

    void read_constants() {
        constants.max_turns = constant("MAX_TURNS");
        constants.ship_cost = constant("NEW_ENTITY_ENERGY_COST");
        constants.dropoff_cost = constant("DROPOFF_COST");
        constants.max_cargo = constant("MAX_ENERGY");
        constants.extract_ratio = constant("EXTRACT_RATIO");
        constants.move_cost_ratio = constant("MOVE_COST_RATIO");
        constants.inspired_move_cost_ratio = constant("INSPIRED_MOVE_COST_RATIO");
        constants.inspiration_enabled = config.flag("INSPIRATION_ENABLED");
        constants.inspiration_radius = constant("INSPIRATION_RADIUS");
        constants.inspiration_ship_count = constant("INSPIRATION_SHIP_COUNT");
    }

    void read_opening() {
        players.resize(read_seating());
        read_constants();
        for (Player& player : players) {
            const auto [owner, x, y] = read_numbers<3>();
            player = {owner, constant("INITIAL_ENERGY"), {x, y}, {}, {}};
        }
        const auto [width, height] = read_numbers<2>();
        map.width = width;
        map.height = height;
        map.seat_ = seat;
        for (int y = 0; y < height; ++y) {
            for (const int halite : link_->read_words().integers()) map.cells_.push_back({halite, 0, {}, {}});
        }
        for (const Player& player : players) map.cell(player.shipyard).structure_owner = player.seat;
    }

    void read_pieces() {
        const auto [owner, ships, dropoffs, bank] = read_numbers<4>();
        Player& player = players.at(owner);
        player.bank = bank;
        player.ships.resize(ships);
        for (Ship& ship : player.ships) {
            const auto [id, x, y, cargo] = read_numbers<4>();
            ship = {id, owner, {x, y}, cargo};
            Map::Cell& cell = map.mark(ship.position);
            cell.ship = ship;
            cell.claims = owner == seat ? 1 : 0;
        }
        player.dropoffs.resize(dropoffs);
        for (Position& dropoff : player.dropoffs) {
            const auto [id, x, y] = read_numbers<3>();
            dropoff = {x, y};
            map.cell(dropoff).structure_owner = owner;
        }
    }

    std::map<int, Order> orders_;
    bool spawning_ = false;
};

}  // namespace arena::halite
