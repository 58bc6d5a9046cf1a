#pragma once

#include "pipelines/geometry/decomposition/solid_field.h"

#include <cstdint>
#include <span>
#include <vector>

namespace pipelines::decomposition {

/// Cuts patches by planes. No caps are made, since a cap adds nothing to a hull; so open and tangled art cuts as well
/// as any.
class Knife {
public:
    /// Points within `snap` of a plane count as on it.
    Knife(SolidField& field, double snap) : field_(field), snap_(snap) {}

    /// The separate lumps of matter either side of the plane. Empty when all of the patch is on one side.
    [[nodiscard]] std::vector<Patch> cut(const Patch& patch, const DPlane& plane);

    /// The same without a copy, for trying many planes. The lumps last until the next cut.
    [[nodiscard]] std::span<const Patch> try_cut(const Patch& patch, const DPlane& plane);

private:
    void split_triangle(const Patch& patch, const Triangle& triangle, const DPlane& plane);
    std::uint32_t point_on_side(const Patch& patch, std::uint32_t point, int side);
    std::uint32_t crossing(const Patch& patch, std::uint32_t from, std::uint32_t to, int side);
    void separate(Patch& side);
    Patch& add_lump();
    bool are_joined(const Patch& a, const Patch& b);

    struct Crossing {
        std::uint32_t other_end = 0;
        std::uint32_t next = 0;
        std::array<std::uint32_t, 2> point{};
    };

    SolidField& field_;
    double snap_;
    std::array<Patch, 2> sides_;
    std::vector<double> heights_;
    std::vector<std::array<std::uint32_t, 2>> renumbered_;

    /// For each point, the head of its list in `crossings_`.
    std::vector<std::uint32_t> first_crossing_;
    std::vector<Crossing> crossings_;
    std::vector<std::uint32_t> place_;

    /// The first `lump_count_` are in use. The others keep their memory for later.
    std::vector<Patch> lumps_;
    std::size_t lump_count_ = 0;
};

}  // namespace pipelines::decomposition
