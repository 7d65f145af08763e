// Graphwar. Each side sees the board as if it fired to the right.
#pragma once

#include "framed.hpp"

namespace arena::graphwar {

/// What a formula gives.
enum class Mode { curve, first_derivative, second_derivative };
inline constexpr std::array mode_names{"y", "y'", "y''"};

/// Why a shot stopped. An enemy or an ally is one of the side that fired.
enum class End { enemy, ally, obstacle, edge, undefined, exhausted };
inline constexpr std::array end_names{"enemy", "ally", "obstacle", "edge", "undefined", "exhausted"};

struct Soldier {
    int id;
    double x, y;
};

struct Obstacle {
    double x, y, radius, height;
};

struct Crater {
    double x, y, radius;
};

/// How and where a past shot ended.
struct Shot {
    bool mine;
    End end;
    double x, y;
};

/// A formula with its clauses, as in `Reply{"0.3x"}.jump(4, 22.5)`.
struct Reply {
    std::string text;

    /// Makes it a 3D shot that peaks at `height` and lands `distance` along x.
    [[nodiscard]] Reply jump(double height, double distance) const {
        return {text + "; jump " + to_text(height) + ' ' + to_text(distance)};
    }

    /// Sets the firing angle, for `Mode::second_derivative` only.
    [[nodiscard]] Reply angle(double degrees) const { return {text + "; angle " + to_text(degrees)}; }

    /// Fires it to the left.
    [[nodiscard]] Reply back() const { return {text + "; back"}; }
};

/// The whole position.
class View {
public:
    using Reply = graphwar::Reply;
    using Score = int;
    static constexpr const char* name = "graphwar";

    Mode mode = Mode::curve;
    double max_jump = 0;  ///< 0 where 3D shots are switched off.
    int turn_limit = 0;
    std::vector<Obstacle> obstacles;
    int turn = 0;
    Soldier shooter{};
    std::vector<Soldier> allies;
    std::vector<Soldier> enemies;  ///< In firing order.
    std::vector<Crater> craters;
    std::vector<Shot> shots;  ///< The last two, oldest first.

protected:
    void read_setup(const Lines& lines) { read_frame(lines); }

    void read_frame(const Lines& lines) {
        allies.clear();
        enemies.clear();
        craters.clear();
        shots.clear();
        for (const std::string& line : lines) read_line(Words(line));
    }

    static void read_ending(const Lines& /*lines*/) {}

private:
    static Soldier soldier(Words& words) { return {words.integer(), words.real(), words.real()}; }

    void read_line(Words words) {
        const std::string_view key = words.word();
        if (key == "rules") {
            mode = words.choice<Mode>(mode_names);
            max_jump = words.real();
            turn_limit = words.integer();
        }
        if (key == "obstacle") obstacles.push_back({words.real(), words.real(), words.real(), words.real()});
        if (key == "turn") turn = words.integer();
        if (key == "shooter") shooter = soldier(words);
        if (key == "ally") allies.push_back(soldier(words));
        if (key == "enemy") enemies.push_back(soldier(words));
        if (key == "crater") craters.push_back({words.real(), words.real(), words.real()});
        if (key == "shot") {
            shots.push_back({words.word() == "mine", words.choice<End>(end_names), words.real(), words.real()});
        }
    }
};

/// One match. It has the members of `View`, and `end_turn` takes a `Reply`.
using Game = FramedGame<View>;

}  // namespace arena::graphwar
