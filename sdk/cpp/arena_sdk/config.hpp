// The line of JSON that opens a match.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace arena {

/// A JSON object whose values are parsed on request. One that is missing or null is empty.
class Config {
public:
    explicit Config(std::string_view object = "") {
        int depth = 0;
        bool quoted = false;
        std::size_t start = 0;
        for (std::size_t at = 0; at < object.size(); ++at) {
            const char letter = object[at];
            if (letter == '\\') ++at;
            if (letter == '"') quoted = !quoted;
            if (quoted) continue;
            if (depth == 1 && (letter == ',' || letter == '}')) add(object.substr(start, at - start));
            if (letter == '{' || letter == '[') ++depth;
            if (letter == '}' || letter == ']') --depth;
            if (depth == 1 && (letter == ',' || letter == '{')) start = at + 1;
        }
    }

    [[nodiscard]] std::optional<std::string> text(const std::string& key) const {
        const auto found = values_.find(key);
        if (found == values_.end() || found->second == "null") return std::nullopt;
        return found->second;
    }

    [[nodiscard]] std::optional<double> number(const std::string& key) const {
        const auto value = text(key);
        return value ? std::optional(std::stod(*value)) : std::nullopt;
    }

    [[nodiscard]] bool flag(const std::string& key) const { return text(key) == "true"; }

    /// A nested object, such as `options`.
    [[nodiscard]] Config section(const std::string& key) const { return Config(text(key).value_or("")); }

private:
    void add(std::string_view member) {
        const std::size_t colon = member.find(':');
        if (colon == std::string_view::npos) return;
        values_[unquoted(member.substr(0, colon))] = unquoted(member.substr(colon + 1));
    }

    static std::string unquoted(std::string_view text) {
        text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
        return std::string(text.substr(0, text.find_last_not_of(" \"") + 1));
    }

    std::map<std::string, std::string> values_;
};

}  // namespace arena
