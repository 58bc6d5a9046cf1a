#include "physcore/filter.h"

namespace physcore {
namespace {

// A layer word, from the lowest bit: layer, subsystem, ignored subsystem, system.
constexpr std::uint32_t kFieldBits = 6;
constexpr std::uint32_t kFieldSize = 1U << kFieldBits;
constexpr std::uint32_t kSystemCount = 1U << (32 - 3 * kFieldBits);

LayerTag unpack(FilterWord word) {
    return {.layer = word % kFieldSize,
            .system = word >> (3 * kFieldBits),
            .subsystem = (word >> kFieldBits) % kFieldSize,
            .ignored_subsystem = (word >> (2 * kFieldBits)) % kFieldSize};
}

bool ignores(const LayerTag& a, const LayerTag& b) { return b.subsystem != 0 && a.ignored_subsystem == b.subsystem; }

}  // namespace

Result<> GroupFilter::set_collides(FilterWord group_a, FilterWord group_b, bool collides) {
    if (group_a >= kGroupCount || group_b >= kGroupCount) return fail("a group or layer must be below 64");
    const auto set = [&](FilterWord row, FilterWord column) {
        const std::uint64_t bit = std::uint64_t{1} << column;
        ignored_[row] = collides ? ignored_[row] & ~bit : ignored_[row] | bit;
    };
    set(group_a, group_b);
    set(group_b, group_a);
    return {};
}

bool GroupFilter::operator()(FilterWord a, FilterWord b) const {
    return a >= kGroupCount || b >= kGroupCount || (ignored_[a] >> b & 1U) == 0;
}

Result<FilterWord> LayerFilter::word(const LayerTag& tag) {
    if (tag.layer >= kFieldSize) return fail("a layer must be below 64");
    if (tag.subsystem >= kFieldSize || tag.ignored_subsystem >= kFieldSize) return fail("a subsystem must be below 64");
    if (tag.system >= kSystemCount) return fail("a system must be below 16384");
    return tag.layer | tag.subsystem << kFieldBits | tag.ignored_subsystem << (2 * kFieldBits) |
           tag.system << (3 * kFieldBits);
}

Result<> LayerFilter::set_collides(std::uint32_t layer_a, std::uint32_t layer_b, bool collides) {
    return layers_.set_collides(layer_a, layer_b, collides);
}

bool LayerFilter::operator()(FilterWord a, FilterWord b) const {
    const LayerTag first = unpack(a);
    const LayerTag second = unpack(b);
    if (first.system == 0 || first.system != second.system) return layers_(first.layer, second.layer);
    return !ignores(first, second) && !ignores(second, first);
}

}  // namespace physcore
