#pragma once

#include "physcore/math/mat3.h"
#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace physcore {

/// The triangulated hull of a point cloud, for physcook's own use. One builder serves any number of clouds and stops
/// allocating after the first few.
///
/// Points are snapped to a grid of 2^20 cells along each of the cloud's own three axes, where every orientation test is
/// exact in 64 bits. So the surface is always closed and convex, however flat, thin or repetitive the input, and
/// planes are right to about a millionth of the cloud's size.
class ConvexHullBuilder {
public:
    struct Face {
        /// Indices of input points, anticlockwise seen from outside.
        std::array<std::uint32_t, 3> corners{};

        /// The face across the edge from `corners[i]` to the next corner.
        std::array<std::uint32_t, 3> neighbors{};

        DVec3 normal;
        double offset = 0;
    };

    /// Quickhull (Barber, Dobkin and Huhdanpaa 1996). Stops at `max_vertices`, having served the most prominent points
    /// first. Points must be finite. Returns false when they span no volume.
    bool wrap(std::span<const DVec3> points, std::size_t max_vertices = SIZE_MAX);

    /// Adds the point that is farthest from the hull until none is beyond `tolerance` or there are `max_vertices`.
    /// Slower than `wrap`, so meant for its vertices; but it measures true distances, where heights over face planes
    /// would mislead on flat and pointed clouds. `weights`, if given, multiply each point's distance.
    bool approximate(std::span<const DVec3> points, std::size_t max_vertices, double tolerance,
                     std::span<const double> weights = {});

    [[nodiscard]] std::span<const Face> faces() const { return faces_; }

    /// Indices of input points, ascending.
    [[nodiscard]] std::span<const std::uint32_t> vertices() const { return vertices_; }

    /// Where an input point that is a vertex comes in `vertices()`.
    [[nodiscard]] std::uint32_t vertex_index(std::uint32_t point) const { return cone_facet_[point]; }

    /// The cloud's size along its own axes, roughly the longest first. Also set when it spans no volume.
    [[nodiscard]] DVec3 extents() const { return extents_; }

    /// Those axes, as the columns of a rotation.
    [[nodiscard]] const DMat3& axes() const { return axes_; }

private:
    using Cell = Vector3<std::int64_t>;
    static constexpr std::uint32_t kNone = 0xffffffffU;

    struct Facet {
        std::array<std::uint32_t, 3> corners{};
        std::array<std::uint32_t, 3> neighbors{};
        Cell normal;
        std::int64_t offset = 0;
        double inverse_length = 0;

        /// The list of points that wait above it, and the highest of them. Cells.
        std::uint32_t first_outside = kNone;
        std::uint32_t apex = kNone;
        double apex_height = 0;

        bool alive = true;
    };

    /// The planes of four facets in float, a lane each. They are right to within a cell.
    struct RoughPlanes {
        std::array<float, 4> x{};
        std::array<float, 4> y{};
        std::array<float, 4> z{};
        std::array<float, 4> offset{};
    };

    struct Reach {
        double distance = 0;
        std::uint32_t facet = kNone;
    };

    bool start(std::span<const DVec3> points);
    std::array<std::uint32_t, 4> choose_axes(std::span<const DVec3> points);
    bool snap(std::span<const DVec3> points);
    void add_facet(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::array<std::uint32_t, 3> neighbors);
    [[nodiscard]] std::int64_t height(const Facet& facet, std::uint32_t point) const;
    [[nodiscard]] bool is_clearly_above(const Facet& facet, std::uint32_t point) const;
    void insert(std::uint32_t point, std::uint32_t seen_facet);
    void pack_planes(std::size_t first_facet);
    void assign(std::uint32_t point, std::size_t first_facet);
    void enqueue_facets(std::size_t first_facet);
    [[nodiscard]] Reach reach_of(std::span<const DVec3> points, std::uint32_t point) const;
    void finish();

    DMat3 axes_;
    DVec3 extents_;
    DVec3 origin_;
    DVec3 cells_per_metre_;
    std::size_t vertex_count_ = 0;
    std::vector<Cell> cells_;
    std::vector<Facet> facets_;

    /// Of the newest facets.
    std::vector<RoughPlanes> rough_planes_;

    /// Per point: the next in its facet's list, and the new facet whose horizon edge starts at it. In the end, the
    /// latter holds its `vertex_index`.
    std::vector<std::uint32_t> next_outside_;
    std::vector<std::uint32_t> cone_facet_;

    std::vector<std::uint32_t> removed_;
    std::vector<std::uint32_t> renumbered_;
    std::vector<std::pair<double, std::uint32_t>> queue_;
    std::vector<Face> faces_;
    std::vector<std::uint32_t> vertices_;
};

}  // namespace physcore
