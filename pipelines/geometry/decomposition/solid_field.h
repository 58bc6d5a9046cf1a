#pragma once

#include "pipelines/geometry/fit/facet_tree.h"
#include "pipelines/geometry/fit/polytope.h"
#include "pipelines/geometry/solid/solid.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace pipelines::decomposition {

/// Some of the art's surface, with its own vertices.
struct Patch {
    std::vector<DVec3> points;
    std::vector<Triangle> triangles;

    void append(const Patch& other);
};

/// With no more triangles than it takes to stay within about `error`. `bounds` are its own.
[[nodiscard]] Patch simplify_patch(Patch patch, const DAabb& bounds, double error);

/// The solid's parts with no more triangles than it takes to stay within about `error` of them, so that the search
/// costs the same for a scan as for game art. A part's cavities are in its patch.
[[nodiscard]] std::vector<Patch> simplify_parts(const Solid& solid, double error);

/// A point of a shape's surface that stands off the solid.
struct Standoff {
    DVec3 position;

    /// The solid's nearest point.
    DVec3 nearest;

    double distance = 0;
};

/// Answers "how far is this from the solid?" in nanoseconds. A grid remembers, for each node that is asked about, the
/// nearest point and triangle of the solid. The distance to those is never less than the true one.
class SolidField {
public:
    /// `patches` stand for the solid's surface. Answers are sharpest near the distance `tolerance`.
    SolidField(const Solid& solid, std::span<const Patch> patches, double tolerance);

    /// The triangle's farthest point from the solid, or no distance when all are within `floor`.
    /// The first point found beyond `ceiling` ends the search.
    /// Recent answers are remembered, since a hull that grows keeps most of its faces.
    [[nodiscard]] Standoff farthest(const Corners& triangle, double floor, double ceiling);

    /// Exact but for rounding.
    [[nodiscard]] Standoff standoff(const DVec3& point);

    /// Whether all of the surface is within `reach` of the solid.
    [[nodiscard]] bool is_near(const Polytope& polytope, double reach);

    /// Too high by at most `cell_size`.
    [[nodiscard]] PHYSCORE_INLINE double rough_distance(const DVec3& point) {
        const physcore::Vec3 place = to_local(point);
        return distance(place, node_near({place.x, place.y, place.z, 0}).point);
    }

    /// The largest rough distance at the middles of the faces and of some edges, where most hulls stand off most.
    /// The first that is beyond `enough` ends the search.
    [[nodiscard]] double rough_standoff(const Polytope& polytope, double enough = TriangleTree::kNoLimit);

    /// Nodes inside the solid, `stride` cells apart.
    [[nodiscard]] std::vector<DVec3> interior_points(int stride) const;

    [[nodiscard]] double cell_size() const { return cell_; }

    /// Grows with the time spent here, but is the same on every machine.
    [[nodiscard]] std::size_t work() const { return work_; }

private:
    using Index = physcore::Vector3<int>;
    static constexpr std::uint32_t kUnknown = UINT32_MAX;

    using Float4 = physcore::simd::Float4;

    /// Floats are in the local frame, whose origin is the first node.
    struct Node {
        physcore::Vec3 point;

        /// Outside: the nearest triangle. Inside: the number of triangles, plus the least depth in quarter cells.
        std::uint32_t source = kUnknown;
    };

    struct Memo {
        std::uint64_t key = 0;
        Standoff answer;
    };

    [[nodiscard]] std::size_t slot(Index index) const {
        return (static_cast<std::size_t>(index.z) * counts_.y + index.y) * counts_.x + index.x;
    }

    [[nodiscard]] Index index_near(DVec3 point) const {
        const DVec3 cells = (point - origin_) * per_cell_;
        const auto round = [](double value, int count) {
            return std::clamp(static_cast<int>(2 * value + 1) / 2, 0, count - 1);
        };
        return {round(cells.x, counts_.x), round(cells.y, counts_.y), round(cells.z, counts_.z)};
    }

    [[nodiscard]] PHYSCORE_INLINE physcore::Vec3 to_local(const DVec3& point) const {
        return to_float(point - origin_);
    }

    PHYSCORE_INLINE const Node& node_near(Float4 place) {
        std::array<std::int32_t, 4> cells{};
        truncate(min(max(place * lane_per_cell_ + 0.5f, 0.0f), last_index_), cells.data());
        const Index index{cells[0], cells[1], cells[2]};
        const Node& found = nodes_[slot(index)];
        if (found.source == kUnknown) fill(index);
        return found;
    }

    [[nodiscard]] DVec3 position(Index index) const;

    [[nodiscard]] bool is_inside(const Node& node) const { return node.source >= tree_.size(); }
    void fill(Index index);
    void mark_inside();

    /// Leaves the nearest triangle in `last_found_`, unless the point is well inside.
    [[nodiscard]] Standoff standoff(const DVec3& point, const Node& near);
    [[nodiscard]] Standoff search(const Corners& triangle, float floor, float ceiling);

    const Solid& solid_;
    FacetTree tree_;
    std::uint32_t last_found_ = 0;
    std::size_t work_ = 0;
    std::vector<Memo> memos_;
    std::vector<std::array<Float4, 3>> queue_;
    double cell_ = 0;
    double per_cell_ = 0;
    DVec3 origin_;
    Index counts_;
    Float4 lane_per_cell_;
    Float4 last_index_;
    std::vector<Node> nodes_;
    std::vector<std::uint8_t> inside_;
};

}  // namespace pipelines::decomposition
