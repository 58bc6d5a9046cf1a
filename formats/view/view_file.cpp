#include "formats/view/view_file.h"

#include "formats/cooked/phys_file.h"

#include <fmt/core.h>

#include <charconv>

// A line of text with the tag, the thumbnail's length and a checksum; then the thumbnail and the model.

namespace formats {
namespace {

/// Its number goes up when the page reads models in another way.
constexpr std::string_view kViewTag = "physcook view 1 ";

std::string first_line(std::size_t thumbnail_size, std::string_view body) {
    return fmt::format("{}{} {:016x}\n", kViewTag, thumbnail_size, content_hash(body) ^ thumbnail_size);
}

}  // namespace

std::string write_view(const View& view) {
    const std::string body = view.thumbnail + view.model;
    return first_line(view.thumbnail.size(), body) + body;
}

physcore::Result<View> read_view(std::string_view bytes) {
    if (!bytes.starts_with(kViewTag)) return physcore::fail("this is not a view of this release");
    std::size_t size = 0;
    std::from_chars(bytes.data() + kViewTag.size(), bytes.data() + bytes.size(), size);
    const std::string_view body = bytes.substr(bytes.find('\n') + 1);
    if (size > body.size() || !bytes.starts_with(first_line(size, body)))
        return physcore::fail("the file is damaged or cut short");
    return View{std::string(body.substr(0, size)), std::string(body.substr(size))};
}

}  // namespace formats
