#pragma once

#include <string>
#include <string_view>

namespace formats {

/// The text of a file as UTF-8 without a byte-order mark. UTF-16 is recognised by its mark or its zero bytes.
[[nodiscard]] std::string decode_text(std::string_view bytes);

/// Keeps valid UTF-8, and reads any other byte as Latin-1, which is what older tools on Windows mostly meant.
[[nodiscard]] std::string to_valid_utf8(std::string_view text);

/// Valid UTF-8 on one line: control characters, which would steer a terminal or break XML, become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// Lowers the ASCII letters.
[[nodiscard]] std::string to_lower(std::string_view text);

}  // namespace formats
