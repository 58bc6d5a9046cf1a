#pragma once

#include "physcore/result.h"

#include <array>
#include <cstdint>
#include <functional>

namespace physcore {

/// Each body and query carries one. Only the world's filter gives it a meaning.
using FilterWord = std::uint32_t;

/// Whether two things may touch, in simulation and queries alike. It must give the same answer for the same words,
/// either way round, and must not throw. Write your own, or use a `GroupFilter` or a `LayerFilter`.
using CollisionFilter = std::function<bool(FilterWord, FilterWord)>;

/// A table of which groups collide. A word is a group's number. At first all collide, and a word past the table
/// always does.
class GroupFilter {
public:
    static constexpr FilterWord kGroupCount = 64;

    Result<> set_collides(FilterWord group_a, FilterWord group_b, bool collides);

    [[nodiscard]] bool operator()(FilterWord a, FilterWord b) const;

private:
    std::array<std::uint64_t, kGroupCount> ignored_{};
};

/// What a `LayerFilter` knows of a body.
struct LayerTag {
    /// Below 64.
    std::uint32_t layer = 0;

    /// The assembly that the body is part of, such as one ragdoll. Below 16,384; 0 is none.
    std::uint32_t system = 0;

    /// The body's number within its system. Below 64; 0 is none.
    std::uint32_t subsystem = 0;

    /// A subsystem of the same system to pass through, such as a limb's parent. Below 64; 0 is none.
    std::uint32_t ignored_subsystem = 0;
};

/// Bodies of one system collide unless either ignores the other's subsystem. All others consult the layer table,
/// in which at first every layer collides with every layer.
class LayerFilter {
public:
    /// Fails when a field is out of range.
    [[nodiscard]] static Result<FilterWord> word(const LayerTag& tag);

    Result<> set_collides(std::uint32_t layer_a, std::uint32_t layer_b, bool collides);

    [[nodiscard]] bool operator()(FilterWord a, FilterWord b) const;

private:
    GroupFilter layers_;
};

}  // namespace physcore
