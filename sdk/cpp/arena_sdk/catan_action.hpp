// Catan's words: resources, cards, replies and events.
#pragma once

#include "link.hpp"

namespace arena::catan {

enum class Resource { wood, brick, sheep, wheat, ore };
inline constexpr std::array resource_names{"WOOD", "BRICK", "SHEEP", "WHEAT", "ORE"};

enum class Card { knight, year_of_plenty, monopoly, road_building, victory_point };
inline constexpr std::array card_names{"KNIGHT", "YEAR_OF_PLENTY", "MONOPOLY", "ROAD_BUILDING", "VICTORY_POINT"};

/// The first word of a reply. The last two are only found in events.
enum class Kind {
    roll, end_turn, settlement, city, road, buy_dev, knight, road_building, monopoly, year_of_plenty,
    discard, robber, bank_trade, offer, accept, reject, confirm, cancel, gain, ejected,
};
inline constexpr std::array kind_names{
    "ROLL", "END_TURN", "SETTLEMENT", "CITY", "ROAD", "BUY_DEV", "KNIGHT", "ROAD_BUILDING", "MONOPOLY",
    "YEAR_OF_PLENTY", "DISCARD", "ROBBER", "BANK_TRADE", "OFFER", "ACCEPT", "REJECT", "CONFIRM", "CANCEL",
    "GAIN", "EJECTED",
};

/// Five counts, as in `hand[Resource::ore]`.
template <class Key>
struct Counts {
    std::array<int, 5> values{};

    int operator[](Key key) const { return values[static_cast<std::size_t>(key)]; }
    int& operator[](Key key) { return values[static_cast<std::size_t>(key)]; }
};

using Resources = Counts<Resource>;
using Cards = Counts<Card>;

/// A reply, with the words after its kind sorted by type: `BANK_TRADE ORE 4 WOOD` has the numbers {4}
/// and the resources {ore, wood}.
struct Action {
    Kind kind;
    std::vector<int> numbers;
    std::vector<Resource> resources;
    std::optional<Card> card;  ///< In an event: the card that you bought.
    std::string text;

    explicit Action(std::string_view line) : text(line) {
        Words words(line);
        kind = words.choice<Kind>(kind_names);
        while (!words.done()) {
            const std::string_view word = words.word();
            if (word[0] >= '0' && word[0] <= '9') {
                numbers.push_back(Words(word).integer());
            } else if (const auto resource = Words::find<Resource>(resource_names, word)) {
                resources.push_back(*resource);
            } else {
                card = Words::find<Card>(card_names, word);
            }
        }
    }

    /// An offer to the other seats: the one reply that `legal` does not list.
    static Action offer(const Resources& give, const Resources& get) {
        std::string line = "OFFER";
        for (const Resources& side : {give, get}) {
            for (const int count : side.values) line += ' ' + std::to_string(count);
        }
        return Action(line);
    }
};

/// Something that happened. Its action ends with the outcome, such as the dice, where you saw one.
struct Event {
    int seat;
    Action action;
};

}  // namespace arena::catan
