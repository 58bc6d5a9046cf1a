#pragma once

#include "physcore/mesh/triangle_mesh.h"
#include "pipelines/geometry/triangle_tree.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace pipelines::level::exploration {

inline constexpr DVec3 kUp{0, 1, 0};

/// Seen from above.
[[nodiscard]] constexpr DVec3 in_plan(DVec3 v) { return {v.x, 0, v.z}; }
[[nodiscard]] inline double plan_distance(DVec3 a, DVec3 b) { return length(in_plan(a - b)); }

/// `v` turned about +Y.
[[nodiscard]] DVec3 swung(DVec3 v, double radians);

/// Whether all of a triangle lies over or under the box.
[[nodiscard]] inline bool is_within_plan(const Corners& corners, const DAabb& box) {
    return std::ranges::all_of(corners, [&](DVec3 p) {
        return p.x >= box.low.x && p.x <= box.high.x && p.z >= box.low.z && p.z <= box.high.z;
    });
}

/// What is left of a triangle after up to eight cuts.
class Clipped {
public:
    explicit Clipped(const Corners& corners) : points_{corners[0], corners[1], corners[2]} {}

    /// Keeps what lies on the side of `point` that `inward` faces.
    Clipped& cut(DVec3 point, DVec3 inward);

    /// Keeps what lies over or under the box.
    Clipped& cut_in_plan(const DAabb& box);

    [[nodiscard]] std::span<const DVec3> points() const { return {points_.data(), count_}; }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] double plan_area() const;

private:
    std::array<DVec3, 13> points_;
    std::size_t count_ = 3;
};

struct SurfaceHit {
    DVec3 position;

    /// Of unit length, toward where the ray came from.
    DVec3 normal;
    double distance = 0;
    std::uint32_t triangle = 0;

    /// Whether it met the back of the triangle.
    bool from_behind = false;
};

/// All of a level's collision, or all of its art, as two-sided triangles that each know their owner.
class LevelSurface {
public:
    LevelSurface() = default;

    /// `owners` has one entry for each triangle. A triangle without area, or on top of an equal one, is left out.
    /// If `twin` has the very same triangles, the two share their tree.
    [[nodiscard]] static physcore::Result<LevelSurface> build(const physcore::MeshGeometry& geometry,
                                                              std::span<const std::uint32_t> owners,
                                                              physcore::Executor* executor,
                                                              const LevelSurface* twin = nullptr);

    [[nodiscard]] const physcore::MeshGeometry& geometry() const { return geometry_; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(owners_.size()); }
    [[nodiscard]] const DAabb& bounds() const { return bounds_; }
    [[nodiscard]] std::uint32_t owner(std::uint32_t triangle) const { return owners_[triangle]; }
    [[nodiscard]] Corners corners(std::uint32_t triangle) const {
        const auto& [a, b, c] = geometry_.triangles[triangle];
        return {to_double(geometry_.vertices[a]), to_double(geometry_.vertices[b]), to_double(geometry_.vertices[c])};
    }

    /// Of unit length, out of the front.
    [[nodiscard]] DVec3 normal(std::uint32_t triangle) const { return normalize(area_vector(corners(triangle))); }

    /// `direction` has unit length.
    [[nodiscard]] std::optional<SurfaceHit> ray(DVec3 origin, DVec3 direction, double reach) const;

    /// The first thing on the way down, from `above` over the point to `below` under it.
    [[nodiscard]] std::optional<SurfaceHit> floor(DVec3 point, double above, double below) const {
        return ray(point + kUp * above, -kUp, above + below);
    }

    [[nodiscard]] bool is_clear(DVec3 from, DVec3 to) const;

    /// How many more surfaces a ray leaves than it enters: 1 from inside a solid that is wound as usual.
    [[nodiscard]] int winding(DVec3 origin, DVec3 direction) const;

    /// Whether `test` holds for any triangle that touches the box, or nearly does.
    [[nodiscard]] bool any_in(const DAabb& box, physcore::FunctionRef<bool(std::uint32_t)> test) const;

    [[nodiscard]] std::optional<SurfacePoint> nearest(DVec3 point, double reach) const;

    /// Whether anything lies, at any height, over or under the strip from the segment `a`-`b` to its copy moved by
    /// `across`, which is level and at right angles to it.
    [[nodiscard]] bool meets_strip(DVec3 a, DVec3 b, DVec3 across) const;

private:
    physcore::MeshGeometry geometry_;
    std::vector<std::uint32_t> owners_;
    DAabb bounds_;

    /// Absent when there is no triangle.
    std::optional<physcore::TriangleMesh> mesh_;
};

}  // namespace pipelines::level::exploration
