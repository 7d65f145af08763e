// Catan.
#pragma once

#include "catan_action.hpp"
#include "framed.hpp"

namespace arena::catan {

enum class Prompt { setup_settlement, setup_road, roll, play, discard, robber, free_road, answer, confirm, over };
inline constexpr std::array prompt_names{
    "SETUP_SETTLEMENT", "SETUP_ROAD", "ROLL", "PLAY", "DISCARD", "ROBBER", "FREE_ROAD", "ANSWER", "CONFIRM", "OVER",
};

struct Tile {
    int id;
    std::optional<Resource> resource;  ///< None for the desert.
    int number;
    std::array<int, 3> cube;
    std::array<int, 6> nodes;  ///< Clockwise from the top.
};

struct Port {
    int id;
    std::optional<Resource> resource;  ///< None for a 3:1 port.
    std::array<int, 2> nodes;
};

struct Board {
    std::vector<Tile> tiles;
    std::vector<Port> ports;
    std::map<int, int> settlements;            ///< Owners, by node.
    std::map<int, int> cities;                 ///< Owners, by node.
    std::map<std::pair<int, int>, int> roads;  ///< Owners, by nodes, the lower first.
};

/// What everyone knows of a seat.
struct Seat {
    int points;
    int hand_size;   ///< Its number of resource cards.
    int card_count;  ///< Its number of unplayed development cards.
    int knights;
    int road_length;
};

/// What this seat knows.
class View {
public:
    using Reply = Action;
    using Score = int;
    static constexpr const char* name = "catan";

    Board board;
    int turn = 0;
    int current = 0;  ///< The seat whose turn it is.
    Prompt prompt = Prompt::setup_settlement;
    int offers_left = 0;
    int discards_left = 0;
    Resources hand;
    Cards cards;
    Resources bank;
    int deck_size = 0;  ///< The number of development cards left.
    int robber = 0;  ///< Its tile.
    std::optional<int> longest_road;
    std::optional<int> largest_army;
    Resources offered;  ///< By the current seat; all 0 with no offer open.
    Resources wanted;
    std::vector<Seat> seats;
    std::vector<Event> events;  ///< All that happened since your last frame.
    std::vector<Action> legal;  ///< Where the prompt can be passed, the first does so.

protected:
    void read_setup(const Lines& lines) {
        for (const std::string& line : lines) {
            Words words(line);
            const std::string_view key = words.word();
            if (key == "tile") {
                board.tiles.push_back(
                    {words.integer(), resource(words), words.integer(), words.integers<3>(), words.integers<6>()});
            } else if (key == "port") {
                board.ports.push_back({words.integer(), resource(words), words.integers<2>()});
            }
        }
    }

    void read_frame(const Lines& lines) {
        seats.clear();
        events.clear();
        legal.clear();
        for (std::size_t at = 0; at < lines.size();) {
            Words words(lines[at++]);
            const std::string_view key = words.word();
            if (key == "events") {
                for (int left = words.integer(); left > 0; --left) read_event(lines.at(at++));
            } else if (key == "legal") {
                for (int left = words.integer(); left > 0; --left) legal.emplace_back(lines.at(at++));
            } else {
                read_line(key, words);
            }
        }
    }

    void read_ending(const Lines& lines) { read_frame(lines); }

private:
    static std::optional<Resource> resource(Words& words) {
        return Words::find<Resource>(resource_names, words.word());
    }

    static std::optional<int> holder(Words& words) {
        const int seat = words.integer();
        return seat < 0 ? std::nullopt : std::optional(seat);
    }

    void read_line(std::string_view key, Words& words) {
        if (key == "turn") {
            turn = words.integer();
            current = words.integer();
            prompt = words.choice<Prompt>(prompt_names);
            offers_left = words.integer();
            discards_left = words.integer();
        } else if (key == "hand") {
            hand = {words.integers<5>()};
        } else if (key == "cards") {
            cards = {words.integers<5>()};
        } else if (key == "bank") {
            bank = {words.integers<5>()};
            deck_size = words.integer();
        } else if (key == "table") {
            robber = words.integer();
            longest_road = holder(words);
            largest_army = holder(words);
        } else if (key == "offer") {
            offered = {words.integers<5>()};
            wanted = {words.integers<5>()};
        } else if (key == "player") {
            words.word();
            seats.push_back({words.integer(), words.integer(), words.integer(), words.integer(), words.integer()});
        }
    }

    void read_event(std::string_view line) {
        events.push_back({Words(line).integer(), Action(line.substr(line.find(' ') + 1))});
        const auto& [seat, action] = events.back();
        if (action.kind == Kind::settlement) {
            board.settlements[action.numbers[0]] = seat;
        } else if (action.kind == Kind::city) {
            board.settlements.erase(action.numbers[0]);
            board.cities[action.numbers[0]] = seat;
        } else if (action.kind == Kind::road) {
            board.roads[std::minmax(action.numbers[0], action.numbers[1])] = seat;
        }
    }
};

/// One match. It has the members of `View`, and `end_turn` takes an `Action`.
using Game = FramedGame<View>;

}  // namespace arena::catan
