#pragma once

#include "pipelines/geometry/solid/repair_log.h"

#include <vector>

namespace pipelines {

/// What is known about a triangle besides its corners.
struct Face {
    std::uint32_t tag = 0;

    /// The art has it twice, back to back, so its winding says nothing.
    bool two_sided = false;
    std::uint32_t back_tag = 0;

    /// It now winds the other way than it was drawn.
    bool turned = false;
};

struct Surface {
    std::vector<DVec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Face> faces;

    [[nodiscard]] Corners corners(std::size_t triangle) const { return corners_of(positions, triangles[triangle]); }

    /// For each position, the tag of a triangle that uses it.
    [[nodiscard]] std::vector<std::uint32_t> vertex_tags() const;

    void turn(std::size_t triangle);
};

/// Joins equal positions, drops triangles without area, keeps one of each that is repeated, and closes cracks and
/// T-junctions up to `tolerance` (a share of the diagonal) wide. Only open edges move, so a closed mesh keeps its
/// finest detail. Vertices and triangles come out sorted, which makes every later step blind to the input's order.
[[nodiscard]] Surface weld(const Mesh& soup, double tolerance, RepairLog& log);

}  // namespace pipelines
