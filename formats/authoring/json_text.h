#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Where things stand in text that `parse_json` has accepted. Places are byte offsets.
namespace formats {

struct JsonMember {
    std::string name;
    std::size_t key = 0;
    std::size_t value = 0;

    /// One past the value.
    std::size_t end = 0;
};

struct JsonObject {
    std::vector<JsonMember> members;
    bool trailing_comma = false;

    /// Its closing brace.
    std::size_t close = 0;
};

/// The first place from `at` that is neither white space nor a comment.
[[nodiscard]] std::size_t skip_blanks(std::string_view text, std::size_t at);

/// `open` is its opening brace.
[[nodiscard]] JsonObject scan_object(std::string_view text, std::size_t open);

[[nodiscard]] std::vector<std::string_view> comments_between(std::string_view text, std::size_t start, std::size_t end);

}  // namespace formats
