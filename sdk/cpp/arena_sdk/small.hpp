// Any small game: one from a Python file, or from OpenSpiel.
#pragma once

#include <utility>

#include "framed.hpp"

namespace arena::small {

/// A move that was made.
struct Played {
    int seat;
    std::string move;
};

/// One of the legal moves.
struct Reply {
    std::string text;

    Reply(std::string move) : text(std::move(move)) {}  // NOLINT(google-explicit-constructor)
};

/// What a seat knows when it is asked to move.
class View {
public:
    using Reply = small::Reply;
    using Score = double;
    static constexpr const char* name = "small";

    std::string board;                ///< The text that everyone sees.
    std::string private_text;         ///< The text that only this seat sees.
    std::vector<Played> played;       ///< Since this seat was last asked, unless the game hides something.
    std::vector<std::string> moves;   ///< The legal moves.
    std::vector<double> observation;  ///< What the seat sees as numbers, in a game that can be learned.
    std::vector<int> actions;         ///< With an observation, the number of each of `moves`.

protected:
    static void read_setup(const Lines& /*lines*/) {}

    void read_frame(const Lines& lines) {
        *this = View();
        for (const std::string& line : lines) {
            const std::size_t space = line.find(' ');
            read_line(line.substr(0, space), line.substr(space + 1));
        }
        if (!board.empty()) board.pop_back();
        if (!private_text.empty()) private_text.pop_back();
    }

    static void read_ending(const Lines& /*lines*/) {}

private:
    void read_line(const std::string& key, const std::string& rest) {
        if (key == "board") board += rest + '\n';
        if (key == "private") private_text += rest + '\n';
        if (key == "played") played.push_back({Words(rest).integer(), rest.substr(rest.find(' ') + 1)});
        if (key == "move") moves.push_back(rest);
        if (key == "observation") observation = Words(rest).reals();
        if (key == "actions") actions = Words(rest).integers();
    }
};

/// One match. It has the members of `View`, and `end_turn` takes one of `moves`.
using Game = FramedGame<View>;

}  // namespace arena::small
