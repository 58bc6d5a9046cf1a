#pragma once

#include "pipelines/geometry/solid/polygon.h"

#include <span>
#include <vector>

namespace pipelines {

struct LoopShape {
    DAabb bounds;

    /// The middle of the wire.
    DVec3 center;

    /// Of the view in which the loop looks largest, and runs anticlockwise.
    DVec3 normal;
    double area = 0;

    /// How far it strays from the plane through `center`.
    double warp = 0;
};

[[nodiscard]] LoopShape shape_of(std::span<const DVec3> positions, const Loop& loop);

struct Caps {
    std::vector<Triangle> triangles;
    double area = 0;

    /// How far the rims stray from flat faces: the measure of how much of this is a guess. Metres.
    double warp = 0;

    /// Whether some rim is a hole in another's cap.
    bool has_holes = false;
};

/// Spans each rim. Rims that lie in one plane, one inside another, give one cap with holes.
[[nodiscard]] Caps span_rims(std::span<const DVec3> positions, std::span<const Loop> rims);

/// Joins two rims that run opposite ways with a band, as the inside of a tyre would.
[[nodiscard]] Caps join_rims(std::span<const DVec3> positions, const Loop& first, const Loop& second);

}  // namespace pipelines
