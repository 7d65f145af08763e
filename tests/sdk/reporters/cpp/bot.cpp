// Logs all that the SDK read. It must report and reply as reporters/python/bot.py does.

#include <iostream>

#include "arena_sdk/catan.hpp"
#include "arena_sdk/graphwar.hpp"
#include "arena_sdk/halite.hpp"
#include "arena_sdk/small.hpp"

using namespace arena;
using std::string;

template <class... Parts>
string words(const Parts&... parts) {
    std::ostringstream text;
    text.precision(17);
    ((text << std::boolalpha << parts << ' '), ...);
    return text.str();
}

template <class Values, class Describe>
string all(const Values& values, Describe describe) {
    string text;
    for (const auto& value : values) text += words(describe(value));
    return text;
}

template <class Values>
string all(const Values& values) {
    return all(values, [](const auto& value) { return value; });
}

template <class Value>
string maybe(const std::optional<Value>& value) {
    return value ? words(*value) : "-";
}

template <class Names, class Enum>
string name(const Names& names, Enum value) {
    return names[static_cast<std::size_t>(value)];
}

void annotate() {
    std::cout << "stray\n";
    Bot::note("a \"quote\", a \\, a\nbreak and an é");
    Bot::note("node", 7, "red");
    Bot::note("", {-1.5, 2}, "#e69f00");
    Bot::metric("depth", 0.25);
}

int digest(const halite::Map& map) {
    int sum = 0;
    for (int y = -1; y <= map.height; ++y) {
        for (int x = -1; x <= map.width; ++x) {
            const halite::Position cell{x, y};
            const auto ship = map.ship_at(cell);
            for (const int value : {map.halite(cell), ship ? ship->id + 1 : 0, map.structure_owner(cell).value_or(-1) + 1,
                                    +map.is_occupied(cell), +map.is_claimed(cell), +map.is_safe(cell)}) {
                sum = (sum * 31 + value) % 1'000'003;
            }
        }
    }
    return sum;
}

void order(halite::Game& game, const halite::Ship& ship) {
    const auto letter = [](halite::Direction direction) { return static_cast<char>(direction); };
    const halite::Position target{3 * game.turn - 5 * ship.id, 7 * ship.id - game.turn};
    const auto [x, y] = game.map.wrap(target);
    game.log(words("ship", ship.id, game.is_inspired(ship), game.can_move(ship), game.dropoff_cost(ship), x, y,
                   game.map.distance(ship.position, target), all(game.map.directions(ship.position, target), letter)));
    game.move(ship, halite::cardinals[ship.id % 4]);
    if ((ship.id + game.turn) % 5 == 0) game.build(ship);
    if ((ship.id + game.turn) % 5 > 1) game.log("goes ", letter(game.navigate(ship, target)));
}

void play_halite() {
    auto game = halite::Game::connect();
    const auto& rules = game.constants;
    game.log(words("setup", game.seat, game.map.width, game.map.height, game.me().bank, rules.max_turns,
                   rules.ship_cost, rules.dropoff_cost, rules.max_cargo, rules.extract_ratio, rules.move_cost_ratio));
    annotate();
    game.ready("reporter");
    const auto cell = [](halite::Position at) { return words(at.x, at.y); };
    const auto ship = [&](const halite::Ship& s) { return words(s.id, s.owner, cell(s.position), s.cargo); };
    while (game.next_turn()) {
        for (const auto& player : game.players) {
            game.log(words("player", player.seat, player.bank, all(player.structures(), cell), "ships",
                           all(player.ships, ship)));
        }
        game.map.claim({game.turn, -1});
        for (const auto& each : game.me().ships) order(game, each);
        if (game.turn % 3 == 0) game.spawn();
        game.log(words("turn", game.turn, game.turns_left(), digest(game.map)));
        game.end_turn();
    }
}

void opening(const Bot& game, int players) {
    const Config& config = game.config;
    game.log(words("opening", players, game.seat, maybe(config.number("seed")),
                   maybe(config.section("options").number("turn_limit")), maybe(config.number("turn_timeout")),
                   maybe(config.number("init_timeout"))));
    annotate();
}

string resource(std::optional<catan::Resource> kind) { return kind ? name(catan::resource_names, *kind) : "-"; }

string describe(const catan::Action& action) {
    return words(name(catan::kind_names, action.kind), all(action.numbers), all(action.resources, resource),
                 action.card ? name(catan::card_names, *action.card) : "");
}

void catan_frame(const catan::Game& game) {
    game.log(words("turn", game.turn, game.current, name(catan::prompt_names, game.prompt), game.offers_left,
                   game.discards_left, game.deck_size, game.robber, maybe(game.longest_road), maybe(game.largest_army)));
    game.log(words("counts", all(game.hand.values), all(game.cards.values), all(game.bank.values),
                   all(game.offered.values), all(game.wanted.values), game.hand[catan::Resource::wheat],
                   game.cards[catan::Card::monopoly]));
    game.log("seats ", all(game.seats, [](auto s) { return words(s.points, s.hand_size, s.card_count, s.knights, s.road_length); }));
    const auto owned = [](auto entry) { return words(entry.first, entry.second); };
    game.log(words("settlements", all(game.board.settlements, owned), "cities", all(game.board.cities, owned), "roads",
                   all(game.board.roads, [&](auto road) { return words(owned(road.first), road.second); })));
    game.log("events ", all(game.events, [](const auto& event) { return words(event.seat, describe(event.action)); }));
    game.log("legal ", all(game.legal, describe));
}

void play_catan(catan::Game& game) {
    opening(game, game.players);
    for (const auto& tile : game.board.tiles) {
        game.log(words("tile", tile.id, resource(tile.resource), tile.number, all(tile.cube), all(tile.nodes)));
    }
    for (const auto& port : game.board.ports) game.log(words("port", port.id, resource(port.resource), all(port.nodes)));
    while (game.next_turn()) {
        catan_frame(game);
        const auto offer = catan::Action::offer({{2, 0, 0, 0, 0}}, {{0, 0, 0, 0, 1}});
        game.end_turn(game.offers_left > 0 && game.turn % 2 == 0 ? offer : game.legal[game.turn % game.legal.size()]);
    }
    if (game.ranks.empty()) return;
    catan_frame(game);
    game.log(words("end", all(game.ranks), all(game.scores)));
}

void play_graphwar(graphwar::Game& game) {
    opening(game, game.players);
    game.log(words("rules", name(graphwar::mode_names, game.mode), game.max_jump, game.turn_limit,
                   all(game.obstacles, [](auto o) { return words(o.x, o.y, o.radius, o.height); })));
    const auto soldier = [](graphwar::Soldier s) { return words(s.id, s.x, s.y); };
    while (game.next_turn()) {
        game.log(words("turn", game.turn, soldier(game.shooter), "allies", all(game.allies, soldier), "enemies",
                       all(game.enemies, soldier)));
        game.log("craters ", all(game.craters, [](auto c) { return words(c.x, c.y, c.radius); }));
        game.log("shots ", all(game.shots, [](auto s) { return words(s.mine, name(graphwar::end_names, s.end), s.x, s.y); }));
        Bot::note("shooter", game.shooter);
        const graphwar::Reply plain{"x/2"};
        game.end_turn(game.turn % 3 == 0 ? plain : plain.jump(2.5, 0.00001).angle(-30).back());
    }
    game.log(words("end", all(game.ranks), all(game.scores)));
}

string visible(string text) {
    std::replace(text.begin(), text.end(), '\n', '|');
    std::replace(text.begin(), text.end(), ' ', '_');
    return "[" + text + "]";
}

void play_small(small::Game& game) {
    if (const auto title = game.config.section("options").text("title")) Bot::note(*title);
    opening(game, game.players);
    while (game.next_turn()) {
        game.log("board ", visible(game.board));
        game.log("private ", visible(game.private_text));
        game.log("played ", all(game.played, [](const auto& p) { return words(p.seat, "[" + p.move + "]"); }));
        game.log("moves ", all(game.moves, [](const auto& move) { return "[" + move + "]"; }));
        game.log(words("observation", all(game.observation), "actions", all(game.actions)));
        game.end_turn(game.moves.back());
    }
    game.log(words("end", all(game.ranks), all(game.scores)));
}

int main(int count, char** arguments) {
    const string game = arguments[count - 1];
    if (game == "halite") play_halite();
    if (game == "catan") catan::Game::matches("reporter", play_catan);
    if (game == "graphwar") graphwar::Game::matches("reporter", play_graphwar);
    if (game == "small") small::Game::matches("reporter", play_small);
}
