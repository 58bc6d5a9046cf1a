#include "formats/text/json.h"

#include "formats/text/encoding.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <map>

namespace formats {

using physcore::fail;

namespace {

bool fits_one_line(const Json& value) {
    if (!value.is_structured() || value.empty()) return true;
    const auto is_row = [](const Json& item) { return item.is_array() && item.size() <= 4 && fits_one_line(item); };
    return value.is_array() && (std::ranges::all_of(value, [](const Json& item) { return item.is_primitive(); }) ||
                                (value.size() <= 4 && std::ranges::all_of(value, is_row)));
}

/// Most text needs no escapes, and starting the library's printer costs more than copying it.
void print_string(const std::string& value, std::string& text) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (std::ranges::all_of(value, is_plain)) {
        text.append(1, '"').append(value).append(1, '"');
    } else {
        text += compact_json(value);
    }
}

void print(const Json& value, std::size_t indent, std::string& text) {
    if (value.is_string()) return print_string(value.get_ref<const std::string&>(), text);
    if (value.is_null() || (value.is_array() && value.empty())) {
        text += value.is_null() ? "null" : "[]";
        return;
    }
    if (fits_one_line(value)) {
        text += compact_json(value);
        return;
    }
    text += value.is_object() ? '{' : '[';
    for (auto item = value.begin(); item != value.end(); ++item) {
        text += item == value.begin() ? "\n" : ",\n";
        text.append(indent + 2, ' ');
        if (value.is_object()) {
            print_string(item.key(), text);
            text += ": ";
        }
        print(*item, indent + 2, text);
    }
    text += '\n';
    text.append(indent, ' ');
    text += value.is_object() ? '}' : ']';
}

/// Blanks trailing commas in place, so that lines and columns stay true. Refuses deep nesting, since copying and
/// printing a value recurse.
physcore::Result<> relax_json(std::string& text) {
    int depth = 0;
    std::size_t comma = std::string::npos;
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (const std::size_t next = skip_string_or_comment(text, at); next != at) {
            if (letter == '"') comma = std::string::npos;
            at = next;
            continue;
        }
        if ((letter == '[' || letter == '{') && ++depth > kMaxJsonDepth) {
            return physcore::fail(fmt::format("the JSON is nested more than {} levels deep", kMaxJsonDepth));
        }
        if (letter == ']' || letter == '}') {
            --depth;
            if (comma != std::string::npos) text[comma] = ' ';
        }
        if (static_cast<unsigned char>(letter) > ' ') comma = letter == ',' ? at : std::string::npos;
        ++at;
    }
    return {};
}

}  // namespace

physcore::Result<Json> parse_json(std::string_view bytes) {
    std::string text = to_valid_utf8(decode_text(std::string(bytes)));
    if (auto checked = check_text(text); !checked) return fail(checked.error());
    if (auto relaxed = relax_json(text); !relaxed) return fail(relaxed.error());
    try {
        return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        // Drops the library's "[json.exception.parse_error.101] ".
        const std::string_view message = error.what();
        return fail("not valid JSON: " + to_valid_utf8(message.substr(message.find(']') + 2, 300)));
    }
}

std::string compact_json(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string pretty_json(const Json& value) {
    std::string text;
    print(value, 0, text);
    return text + '\n';
}

std::string quote_json(const Json& value) {
    const std::string text = compact_json(value);
    return text.size() <= 60 ? text : to_valid_utf8(text.substr(0, 57)) + "...";
}

double shortest(float value) {
    char digits[32];
    double widened = value;
    std::from_chars(digits, std::to_chars(digits, std::end(digits), value).ptr, widened);
    return widened;
}

std::size_t skip_string_or_comment(std::string_view text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        return at + 1;
    }
    if (text.substr(at, 2) == "//") return std::min(text.find_first_of("\r\n", at), text.size());
    if (text.substr(at, 2) == "/*") return std::min(text.find("*/", at + 2), text.size()) + 2;
    return at;
}

std::vector<std::vector<std::string>> find_repeated_keys(std::string_view bytes) {
    std::string text = to_valid_utf8(decode_text(std::string(bytes)));
    if (!relax_json(text)) return {};
    std::vector<std::vector<std::string>> repeated;
    // For each object that is open: its latest key, and how often each key has stood in it.
    std::vector<std::string> path;
    std::vector<std::map<std::string, int>> counts;
    const auto take = [&](int /*depth*/, Json::parse_event_t event, const Json& value) {
        if (event == Json::parse_event_t::object_start) {
            path.emplace_back();
            counts.emplace_back();
        } else if (event == Json::parse_event_t::object_end) {
            path.pop_back();
            counts.pop_back();
        } else if (event == Json::parse_event_t::key) {
            path.back() = value.get<std::string>();
            if (++counts.back()[path.back()] == 2) repeated.push_back(path);
        }
        return true;
    };
    std::ignore = Json::parse(text, take, /*allow_exceptions=*/false, /*ignore_comments=*/true);
    return repeated;
}

}  // namespace formats
