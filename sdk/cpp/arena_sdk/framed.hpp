// The turn loop of every game whose frames are counted blocks.
#pragma once

#include "bot.hpp"

namespace arena {

using Lines = std::vector<std::string>;

/// One match. `View` is what a seat knows of the game: it has the `name` of the game or its wire,
/// a `Score`, a `Reply` with a `text`, `read_setup`, `read_frame` and `read_ending`.
template <class View>
class FramedGame : public Bot, public View {
public:
    int players = 0;
    std::vector<int> ranks;                    ///< By seat, once the game is over.
    std::vector<typename View::Score> scores;  ///< By seat, once the game is over.

    /// Reads the setup and sends the name.
    static FramedGame init(std::string_view name) {
        FramedGame game = connect();
        game.ready(name);
        return game;
    }

    /// Reads the setup alone: warm up, then call `ready`. Exits if the arena has hung up.
    static FramedGame connect() try {
        FramedGame game;
        game.players = game.read_seating();
        if (game.config.text("game") != View::name && game.config.text("wire") != View::name) {
            throw std::runtime_error(std::string("this bot is for ") + View::name + " games: check --game");
        }
        game.read_setup(game.read_block());
        return game;
    } catch (const detail::HungUp&) {
        std::exit(0);
    }

    /// Calls `play(game)` for one game after another, for as long as the arena keeps this process.
    template <class Play>
    static void matches(std::string_view name, Play play) {
        while (!detail::Link::at_end()) {
            FramedGame game = init(name);
            play(game);
            if (game.ranks.empty()) return;
            game.link_->send("again");
        }
    }

    /// Waits for the next frame. False once the game is over.
    bool next_turn() try {
        const Lines lines = read_block();
        if (lines.empty() || lines[0] != "end") {
            this->read_frame(lines);
            return true;
        }
        ranks = Words(lines.at(1)).integers();
        for (const double score : Words(lines.at(2)).reals()) {
            scores.push_back(static_cast<typename View::Score>(score));
        }
        this->read_ending(Lines(lines.begin() + 3, lines.end()));
        return false;
    } catch (const detail::HungUp&) {
        return false;
    }

    /// Sends this turn's reply.
    void end_turn(const typename View::Reply& reply) const { link_->send(reply.text); }

private:
    FramedGame() = default;

    Lines read_block() {
        Lines lines(static_cast<std::size_t>(link_->read_words().integer()));
        for (std::string& line : lines) line = link_->read_line();
        return lines;
    }
};

}  // namespace arena
