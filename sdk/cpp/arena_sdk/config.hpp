// The line of JSON that opens a match.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "link.hpp"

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
        if (found == values_.end()) return std::nullopt;
        return found->second;
    }

    [[nodiscard]] std::optional<double> number(const std::string& key) const {
        const auto value = text(key);
        return value ? std::optional(detail::to_real(*value)) : std::nullopt;
    }

    [[nodiscard]] bool flag(const std::string& key) const { return text(key) == "true"; }

    /// A nested object, such as `options`.
    [[nodiscard]] Config section(const std::string& key) const { return Config(text(key).value_or("")); }

private:
    void add(std::string_view member) {
        const std::size_t colon = member.find(':');
        if (colon == std::string_view::npos) return;
        const std::string_view value = trimmed(member.substr(colon + 1));
        if (value != "null") values_[unquoted(trimmed(member.substr(0, colon)))] = unquoted(value);
    }

    static std::string_view trimmed(std::string_view text) {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
        return text.substr(0, text.find_last_not_of(' ') + 1);
    }

    /// What a JSON string stands for, in UTF-8. Any other value stays as it is.
    static std::string unquoted(std::string_view json) {
        if (json.empty() || json[0] != '"') return std::string(json);
        const auto unit = [json](std::size_t at) {
            return std::stoul(std::string(json.substr(at, 4)), nullptr, 16);
        };
        std::string text;
        for (std::size_t at = 1; at + 1 < json.size(); ++at) {
            if (json[at] != '\\') {
                text += json[at];
            } else if (json[++at] != 'u') {
                const std::size_t control = std::string_view("bfnrt").find(json[at]);
                text += control == std::string_view::npos ? json[at] : "\b\f\n\r\t"[control];
            } else {
                unsigned long code = unit(at + 1);
                at += 4;
                if (code / 0x400 == 0xD800 / 0x400 && json.substr(at + 1, 2) == "\\u") {  // a surrogate pair
                    code = 0x10000 + code % 0x400 * 0x400 + unit(at + 3) % 0x400;
                    at += 6;
                }
                text += utf8(code);
            }
        }
        return text;
    }

    static std::string utf8(unsigned long code) {
        if (code < 0x80) return {static_cast<char>(code)};
        // Each later byte takes six bits, and leaves one bit less of room in the first.
        std::string later;
        unsigned long room = 0x40;
        for (; code >= room; code /= 0x40, room /= 2) {
            later.insert(later.begin(), static_cast<char>(0x80 + code % 0x40));
        }
        return static_cast<char>(0x100 - 2 * room + code) + later;
    }

    std::map<std::string, std::string> values_;
};

}  // namespace arena
