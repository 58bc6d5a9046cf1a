#pragma once

#include "formats/import/affine.h"
#include "physcore/math/aabb.h"

#include <fmt/core.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace formats::exporting {

/// In quotes, with whatever would end the string escaped.
[[nodiscard]] std::string usd_string(std::string_view text);

[[nodiscard]] std::string usd_value(physcore::Vec3 v);
[[nodiscard]] std::string usd_value(DVec3 v);
[[nodiscard]] std::string usd_value(DQuat q);
[[nodiscard]] std::string usd_value(const Affine& transform);

/// `text_of` gives the text of an item.
template <class Items, class TextOf>
std::string usd_array(const Items& items, TextOf text_of) {
    std::string text = "[";
    for (const auto& item : items) text.append(text.size() > 1 ? ", " : "").append(text_of(item));
    return text + ']';
}

struct PrimDef {
    std::string_view type;

    /// An identifier.
    std::string name;

    /// The name that the prim had in the source. It is written when it differs.
    std::string_view source_name;
    std::vector<std::string_view> schemas;
};

/// The text of a .usda file, built a line at a time.
class UsdaText {
public:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        text_.append(4 * path_.size(), ' ');
        text_.append(fmt::format(format, std::forward<Values>(values)...)) += '\n';
    }

    void open(const PrimDef& prim);
    void close();

    /// Of the prim that is open, such as "/crate/body".
    [[nodiscard]] std::string path() const;

    /// The attributes that every Mesh needs.
    void triangles(std::span<const physcore::Vec3> points, std::span<const std::array<std::uint32_t, 3>> faces);
    void extent(const physcore::Aabb& bounds);

    [[nodiscard]] std::string take() { return std::move(text_); }

private:
    std::string text_;
    std::vector<std::string> path_;
};

}  // namespace formats::exporting
