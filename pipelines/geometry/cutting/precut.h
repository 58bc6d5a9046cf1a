#pragma once

#include "pipelines/geometry/solid/solid.h"

/// Art that its artist has already cut into pieces.
namespace pipelines::cutting {

struct PrecutSolid {
    Solid solid;

    /// For each part, the piece that it belongs to, counting from 0.
    std::vector<std::uint32_t> pieces;
};

/// One solid of the pieces' own, in which nothing is welded from piece to piece. A piece that is only a patch of the
/// outside becomes a sheet. They all have the same `sheet_thickness`.
[[nodiscard]] PrecutSolid join_pieces(std::span<const Solid> pieces);

/// Whether there are several pieces that meet face to face or rim to rim, and do not reach into each other.
[[nodiscard]] bool do_pieces_mate(const Solid& solid, std::span<const std::uint32_t> pieces);

/// The stricter test for when no name says so: the faces at which they meet also lean every way, as those of cracks do
/// and those of a thing that was built do not.
[[nodiscard]] bool do_pieces_tile(const Solid& solid, std::span<const std::uint32_t> pieces);

}  // namespace pipelines::cutting
