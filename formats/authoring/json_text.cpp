#include "formats/authoring/json_text.h"

#include "formats/text/encoding.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace formats {
namespace {

/// One past the string, comment, number, word or single sign at `at`.
std::size_t token_end(std::string_view text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        return at + 1;
    }
    if (text.substr(at, 2) == "//") return std::min(text.find_first_of("\r\n", at), text.size());
    if (text.substr(at, 2) == "/*") return text.find("*/", at + 2) + 2;
    return std::clamp(text.find_first_of(" \t\r\n,:/\"{}[]", at), at + 1, text.size());
}

std::size_t value_end(std::string_view text, std::size_t at) {
    int depth = 0;
    do {
        if (text[at] == '{' || text[at] == '[') ++depth;
        if (text[at] == '}' || text[at] == ']') --depth;
        at = token_end(text, at);
    } while (depth > 0);
    return at;
}

}  // namespace

std::size_t skip_blanks(std::string_view text, std::size_t at) {
    while (at < text.size() && std::string_view(" \t\r\n/").find(text[at]) != std::string_view::npos)
        at = token_end(text, at);
    return at;
}

JsonObject scan_object(std::string_view text, std::size_t open) {
    JsonObject object;
    std::size_t at = skip_blanks(text, open + 1);
    while (text[at] != '}') {
        object.trailing_comma = text[at] == ',';
        if (!object.trailing_comma) {
            const std::size_t key_end = token_end(text, at);
            const std::size_t value = skip_blanks(text, skip_blanks(text, key_end) + 1);
            const auto name = nlohmann::ordered_json::parse(to_valid_utf8(text.substr(at, key_end - at)));
            object.members.push_back({name.get<std::string>(), at, value, value_end(text, value)});
        }
        at = skip_blanks(text, object.trailing_comma ? at + 1 : object.members.back().end);
    }
    object.close = at;
    return object;
}

std::vector<std::string_view> comments_between(std::string_view text, std::size_t start, std::size_t end) {
    std::vector<std::string_view> comments;
    for (std::size_t at = start; at < end; at = token_end(text, at)) {
        if (text[at] == '/') comments.push_back(text.substr(at, token_end(text, at) - at));
    }
    return comments;
}

}  // namespace formats
