// The wire: lines in from stdin, and lines out to what was stdout.
#pragma once

#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace arena {

namespace detail {

/// Unlike `std::stod`, it takes a number as small as 1e-320.
inline double to_real(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (end == text.c_str()) throw std::invalid_argument("not a number: " + text);
    return value;
}

}  // namespace detail

/// The words of a line, read from left to right. A missing or unreadable word throws.
class Words {
public:
    explicit Words(std::string_view line) : line_(line) { skip_spaces(); }

    [[nodiscard]] bool done() const { return at_ == line_.size(); }

    std::string_view word() {
        const std::size_t start = at_;
        while (!done() && line_[at_] != ' ') ++at_;
        const std::string_view found = line_.substr(start, at_ - start);
        if (found.empty()) unreadable();
        skip_spaces();
        return found;
    }

    int integer() {
        const std::string_view text = word();
        int value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size()) unreadable();
        return value;
    }

    double real() { return detail::to_real(std::string(word())); }

    /// The enumerator whose name is the next word. `names` lists them in their order.
    template <class Enum, class Names>
    Enum choice(const Names& names) {
        const auto found = find<Enum>(names, word());
        if (!found) unreadable();
        return *found;
    }

    /// The enumerator with that name, if any.
    template <class Enum, class Names>
    static std::optional<Enum> find(const Names& names, std::string_view name) {
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (names[index] == name) return static_cast<Enum>(index);
        }
        return std::nullopt;
    }

    template <std::size_t count>
    std::array<int, count> integers() {
        std::array<int, count> values{};
        for (int& value : values) value = integer();
        return values;
    }

    /// All the words that are left.
    std::vector<int> integers() {
        std::vector<int> values;
        while (!done()) values.push_back(integer());
        return values;
    }

    /// All the words that are left.
    std::vector<double> reals() {
        std::vector<double> values;
        while (!done()) values.push_back(real());
        return values;
    }

private:
    void skip_spaces() {
        while (!done() && line_[at_] == ' ') ++at_;
    }

    [[noreturn]] void unreadable() const {
        throw std::runtime_error("cannot read the line: " + std::string(line_));
    }

    std::string_view line_;
    std::size_t at_ = 0;
};

namespace detail {

/// Thrown by a read once the arena has hung up; the game catches it.
struct HungUp : std::exception {};

/// Takes stdout, so that nothing else in the process can write to the wire.
class Link {
public:
    static Link& shared() {
        static Link link;
        return link;
    }

    /// The next whole line, without its newline. It is valid until the next read.
    std::string_view read_line() {
        const ssize_t size = getline(&line_, &capacity_, stdin);
        if (size <= 0 || line_[size - 1] != '\n') throw HungUp();
        return {line_, static_cast<std::size_t>(size - 1)};
    }

    Words read_words() { return Words(read_line()); }

    /// Waits for more input, or for the arena to hang up.
    static bool at_end() { return std::ungetc(std::getchar(), stdin) == EOF; }

    void send(std::string_view line) {
        std::fwrite(line.data(), 1, line.size(), wire_);
        std::fputc('\n', wire_);
        std::fflush(wire_);
    }

private:
    Link() : wire_(fdopen(dup(STDOUT_FILENO), "w")) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        std::fflush(stdout);
        // Whole lines, so that a stray print cannot run into an annotation.
        std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    }

    std::FILE* wire_;
    char* line_ = nullptr;
    std::size_t capacity_ = 0;
};

/// Made before `main`, so that a print at its top is not read as the bot's name.
inline const Link& early_link = Link::shared();

}  // namespace detail
}  // namespace arena
