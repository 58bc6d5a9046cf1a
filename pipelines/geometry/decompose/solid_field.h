#pragma once

#include "pipelines/geometry/decompose/proxy.h"
#include "pipelines/geometry/fit/polytope.h"

#include <cstdint>
#include <span>
#include <vector>

namespace pipelines::decomposition {

/// A point of a shape's surface that stands off the solid.
struct Standoff {
    DVec3 position;

    /// The solid's nearest point.
    DVec3 nearest;

    double distance = 0;
};

/// Answers "how far is this from the solid?" in nanoseconds. A grid remembers, for each node that is asked about, the
/// nearest point of the solid. The distance to such a point is never less than the true one.
class SolidField {
public:
    /// `patches` stand for the solid's surface. Answers are sharpest near the distance `tolerance`.
    SolidField(const Solid& solid, std::span<const Patch> patches, double tolerance);

    /// The triangle's farthest point from the solid, or no distance when all are within `floor`.
    /// The first point found beyond `ceiling` ends the search.
    [[nodiscard]] Standoff farthest(const Corners& triangle, double floor, double ceiling);

    /// The same over a whole surface.
    [[nodiscard]] Standoff farthest(const Polytope& polytope, double floor, double ceiling);

    /// Too high by at most `cell_size`.
    [[nodiscard]] double rough_distance(DVec3 point) { return distance(point, node_at(point).nearest()); }

    /// Nodes inside the solid, about `spacing` apart.
    [[nodiscard]] std::vector<DVec3> interior_points(double spacing) const;

    [[nodiscard]] double cell_size() const { return cell_; }

private:
    using Index = physcore::Vector3<int>;

    struct Node {
        physcore::Vec3 point;

        /// Inside: how far the surface is at least. Outside: 0. Negative until the node is first asked about.
        float depth = -1;

        [[nodiscard]] DVec3 nearest() const { return to_double(point); }
    };

    struct Search {
        Standoff worst;
        double bar = 0;
        double floor = 0;
        double ceiling = 0;
    };

    [[nodiscard]] std::size_t slot(Index index) const;
    [[nodiscard]] DVec3 position(Index index) const;
    [[nodiscard]] Index index_near(DVec3 point) const;
    const Node& node_at(DVec3 point);
    void fill(Index index);
    void mark_inside();
    [[nodiscard]] Standoff exact(DVec3 point) const;
    void search(const Corners& triangle, Search& state);

    const Solid& solid_;
    TriangleTree tree_;
    double cell_ = 0;
    double per_cell_ = 0;
    DVec3 origin_;
    Index counts_;
    std::vector<Node> nodes_;
    std::vector<std::uint8_t> inside_;
};

}  // namespace pipelines::decomposition
