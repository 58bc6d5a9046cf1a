#pragma once

#include "physcore/function_ref.h"
#include "pipelines/geometry/solid/solid.h"
#include "pipelines/geometry/solid/topology.h"

namespace pipelines {

/// A piece of a triangle with one part's matter, or none, all along each side.
struct BoundaryPiece {
    /// About the centre of `Solid::bounds`.
    Corners corners;
    std::uint32_t triangle = 0;

    /// The parts that own the space on either side; `kNoIndex` for empty space. They differ.
    std::uint32_t behind = kNoIndex;
    std::uint32_t in_front = kNoIndex;
};

/// Cuts the triangles of all but the sheets where they cross, and visits the pieces at which the matter changes.
/// Parts are first grown by `swell` metres, so that faces less than that apart count as touching.
/// Gives up part way, and returns false, when so much crosses that the time would grow out of proportion.
[[nodiscard]] bool for_each_boundary_piece(const Solid& solid, double swell,
                                           physcore::FunctionRef<void(const BoundaryPiece&)> visit);

}  // namespace pipelines
