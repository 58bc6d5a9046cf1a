#include "formats/text/encoding.h"

#include <fmt/core.h>

namespace formats {
namespace {

void append_utf8(std::string& text, char32_t code) {
    const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr unsigned kLead[] = {0x00, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(kLead[tail] | (code >> (6 * tail)));
    for (int k = tail - 1; k >= 0; --k) text += static_cast<char>(0x80 | ((code >> (6 * k)) & 0x3F));
}

std::string decode_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        } else if (code >> 11 == 0x1B) {
            code = 0xFFFD;  // Half of a surrogate pair.
        }
        append_utf8(text, code);
    }
    return text;
}

/// Of the character that `text` starts with; 0 when that is not valid UTF-8.
std::size_t sequence_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t length = lead >= 0xF8 ? 0 : lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 0;
    if (length == 0 || length > text.size()) return 0;
    char32_t code = lead & (0x7F >> length);
    for (std::size_t k = 1; k < length; ++k) {
        if ((text[k] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[k] & 0x3F);
    }
    constexpr char32_t kShortest[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= kShortest[length] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return to_valid_utf8(bytes.substr(3));
    if (bytes.starts_with("\xFF\xFE")) return decode_utf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return decode_utf16(bytes.substr(2), true);
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return decode_utf16(bytes, bytes[0] == 0);
    return to_valid_utf8(bytes);
}

std::string to_valid_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        if (length == 0) append_utf8(valid, static_cast<unsigned char>(text[0]));
        valid += text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return valid;
}

std::string printable(std::string_view text) {
    const std::string valid = to_valid_utf8(text);
    std::string shown;
    for (std::size_t at = 0; at < valid.size(); ++at) {
        const auto byte = static_cast<unsigned char>(valid[at]);
        if (byte < 0x20 || byte == 0x7F) {
            shown += fmt::format("\\x{:02X}", byte);
        } else if (byte == 0xC2 && static_cast<unsigned char>(valid[at + 1]) < 0xA0) {
            shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(valid[++at]));
        } else if (valid.compare(at, 3, "\xEF\xBF\xBE") == 0 || valid.compare(at, 3, "\xEF\xBF\xBF") == 0) {
            shown += "\xEF\xBF\xBD";  // XML forbids U+FFFE and U+FFFF.
            at += 2;
        } else {
            shown += valid[at];
        }
    }
    return shown;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

}  // namespace formats
