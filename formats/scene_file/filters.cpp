#include "formats/scene_file/filters.h"

#include "formats/scene_file/scene_file.h"

namespace formats::scene_file {

using namespace physcore;

namespace {

// The low half of a word holds a body's categories, and the high half those that it meets.
constexpr int kCategoryCount = 16;
constexpr FilterWord kAllCategories = (1U << kCategoryCount) - 1;

bool masks_agree(FilterWord a, FilterWord b) {
    return (a & b >> kCategoryCount) != 0 && (b & a >> kCategoryCount) != 0;
}

}  // namespace

template <class Table>
Table Filters::read_table(const Field& ignored) const {
    Table table;
    for (const Field& pair : ignored.items(kMaxSceneItems)) {
        const std::vector<Field> ends = pair.tuple(2, "a pair of names");
        const auto first = static_cast<FilterWord>(names_.index(ends[0]));
        pair.take(table.set_collides(first, static_cast<FilterWord>(names_.index(ends[1])), false));
    }
    return table;
}

Filters::Filters(const Field& field) {
    if (!field) return;
    field.allow({"groups", "layers", "categories", "ignore"});
    field.forbid_both("categories", "ignore");
    const std::string_view list = field.one_of({"groups", "layers", "categories"});
    kind_ = list == "groups" ? Kind::kGroups : list == "layers" ? Kind::kLayers : Kind::kCategories;

    names_.add("default", field);
    for (const Field& name :
         field[list].items(kind_ == Kind::kCategories ? kCategoryCount - 1 : GroupFilter::kGroupCount - 1)) {
        if (name.text() != "default") names_.add(name.text(), name);
    }
    if (kind_ == Kind::kGroups) function_ = read_table<GroupFilter>(field["ignore"]);
    if (kind_ == Kind::kLayers) function_ = read_table<LayerFilter>(field["ignore"]);
    if (kind_ == Kind::kCategories) function_ = masks_agree;
}

FilterWord Filters::word(const Field& field) const {
    if (kind_ == Kind::kNone) field.refuse(R"(the scene has no "filter" that lists groups, layers or categories)");
    if (field.is_text() || kind_ == Kind::kGroups) return plain_word(names_.index(field));
    if (kind_ == Kind::kLayers) return layer_word(field);
    field.allow({"category", "mask"});
    const FilterWord categories = field["category"] ? category_bits(field["category"]) : 1;
    return categories | (field["mask"] ? category_bits(field["mask"]) : kAllCategories) << kCategoryCount;
}

FilterWord Filters::default_word(const std::string& name) const { return plain_word(names_.find(name).value_or(0)); }

FilterWord Filters::plain_word(std::size_t index) const {
    const auto number = static_cast<FilterWord>(index);
    if (kind_ == Kind::kLayers) return *LayerFilter::word({.layer = number});
    return kind_ == Kind::kCategories ? 1U << number | kAllCategories << kCategoryCount : number;
}

FilterWord Filters::layer_word(const Field& field) const {
    field.allow({"layer", "system", "subsystem", "ignored_subsystem"});
    const auto number = [&](std::string_view key, std::int64_t most) {
        return static_cast<std::uint32_t>(field[key] ? field[key].integer(0, most) : 0);
    };
    const auto layer = static_cast<std::uint32_t>(field["layer"] ? names_.index(field["layer"]) : 0);
    return field.take(
        LayerFilter::word({layer, number("system", 16'383), number("subsystem", 63), number("ignored_subsystem", 63)}));
}

FilterWord Filters::category_bits(const Field& names) const {
    FilterWord bits = 0;
    for (const Field& name : names.is_text() ? std::vector{names} : names.items(kMaxSceneItems)) {
        bits |= 1U << names_.index(name);
    }
    return bits;
}

}  // namespace formats::scene_file
