// What the Game of every game offers: its name, the log file, notes and metrics.
#pragma once

#include <array>
#include <chrono>
#include <sstream>

#include "config.hpp"
#include "link.hpp"

namespace arena {

/// A number as the arena reads it: exact, and with a decimal point in any locale.
inline std::string to_text(double number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

/// Where the viewer shows a note: `{}` for the turn, `{id}` for a node, `{x, y}` for a cell or a point.
struct Place {
    Place() = default;
    Place(int node) : numbers{static_cast<double>(node)} {}
    template <class X, class Y>
    Place(X x, Y y) : numbers{static_cast<double>(x), static_cast<double>(y)} {}
    template <class Point, class = decltype(Point::x)>
    Place(const Point& point) : Place(point.x, point.y) {}

    std::vector<double> numbers;
};

/// Stdout is taken for the wire as the program starts: `std::cout` and `printf` go to stderr.
class Bot {
public:
    Config config;
    int seat = 0;

    /// Sends the name, which starts the game.
    void ready(std::string_view name) const { link_->send(name); }

    /// Writes the parts as one line of `bot-SEAT-XXXXXXXX.log`, or of stderr if that cannot be made.
    template <class... Parts>
    void log(const Parts&... parts) const {
        write_line(log_file(seat), parts...);
    }

    /// Shows text, a colour or both in the viewer.
    static void note(std::string_view text, const Place& at = {}, std::string_view color = "") {
        std::string numbers;
        for (const double number : at.numbers) numbers += (numbers.empty() ? "" : ",") + to_text(number);
        write_line(stderr, R"(@arena {"text":)", json(text), R"(,"at":[)", numbers, R"(],"color":)",
                   json(color), '}');
    }

    /// Reports a number; batch summaries show its mean.
    static void metric(std::string_view name, double value) {
        write_line(stderr, R"(@arena {"metric":)", json(name), R"(,"value":)", to_text(value), '}');
    }

protected:
    /// Reads the config line and the seating. Returns the number of seats.
    int read_seating() {
        config = Config(link_->read_line());
        Words words = link_->read_words();
        const int seats = words.integer();
        seat = words.integer();
        return seats;
    }

    detail::Link* link_ = &detail::Link::shared();

private:
    template <class... Parts>
    static void write_line(std::FILE* file, const Parts&... parts) {
        std::ostringstream line;
        (line << ... << parts) << '\n';
        std::fputs(line.str().c_str(), file);
        std::fflush(file);
    }

    static std::FILE* log_file(int seat) {
        static std::FILE* const file = [seat] {
            const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
            std::array<char, 32> name{};
            std::snprintf(name.data(), name.size(), "bot-%d-%08x.log", seat,
                          static_cast<unsigned>(now) ^ (static_cast<unsigned>(getpid()) << 16U));
            return std::fopen(name.data(), "wx");
        }();
        return file != nullptr ? file : stderr;
    }

    static std::string json(std::string_view text) {
        std::string quoted = "\"";
        for (const char letter : text) {
            if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
                std::array<char, 8> escape{};
                std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned char>(letter));
                quoted += escape.data();
            } else {
                quoted += letter;
            }
        }
        return quoted + '"';
    }
};

}  // namespace arena
