#pragma once

#include "physcore/shapes/packed_vectors.h"
#include "pipelines/geometry/triangle_tree.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace pipelines {

/// A triangle in a frame of its own, set up for many distance queries. Its longest edge runs from the origin along x,
/// and its apex lies toward y. `T` is a float, or four of them for four triangles.
template <class T>
struct BasicFacet {
    std::array<T, 3> origin;
    std::array<std::array<T, 3>, 3> axes;
    T base;

    /// The edges from each end of the base to the apex: their direction in the plane, and their length.
    struct Side {
        T x;
        T y;
        T length;
    };
    Side left;
    Side right;

    /// Without a branch, for four points or four triangles.
    [[nodiscard]] PHYSCORE_INLINE physcore::simd::Float4 distance_squared(const physcore::Vec3x4& point) const {
        using physcore::simd::Float4;
        const physcore::Vec3x4 offset = point - physcore::Vec3x4{origin[0], origin[1], origin[2]};
        const Float4 x = dot(offset, {axes[0][0], axes[0][1], axes[0][2]});
        const Float4 y = dot(offset, {axes[1][0], axes[1][1], axes[1][2]});
        const Float4 z = dot(offset, {axes[2][0], axes[2][1], axes[2][2]});
        const auto to_edge = [](Float4 along, Float4 across, Float4 size) {
            const Float4 past = max(max(-along, along - size), 0.0f);
            return past * past + across * across;
        };
        const Float4 past_end = x - base;
        const Float4 beyond_left = y * left.x - x * left.y;
        const Float4 beyond_right = past_end * right.y - y * right.x;
        const Float4 to_rim = min(min(to_edge(x, y, base), to_edge(x * left.x + y * left.y, beyond_left, left.length)),
                                  to_edge(past_end * right.x + y * right.y, beyond_right, right.length));
        // The ends of the base count too, since a sliver's sides are too nearly parallel to close it.
        const Float4 beyond = max(max(max(beyond_left, beyond_right), -y), max(-x, past_end));
        return z * z + select(beyond < 0.0f, 0.0f, to_rim);
    }
};

/// Finds the nearest triangle several times as fast as a `TriangleTree`, in float and four at a time. For triangles
/// near the origin.
class FacetTree {
public:
    using Facet = BasicFacet<float>;

    FacetTree() = default;

    /// Needs at least one triangle.
    explicit FacetTree(std::span<const Corners> triangles);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(facets_.size()); }
    [[nodiscard]] const Facet& facet(std::uint32_t triangle) const { return facets_[triangle]; }

    /// The nearest triangle, or `guess` if none is both nearer and within `reach`. A good guess shortens the search.
    [[nodiscard]] std::uint32_t nearest(const physcore::Vec3& point, std::uint32_t guess,
                                        float reach = physcore::Aabb::kHuge) const;

    [[nodiscard]] physcore::Vec3 closest_point(std::uint32_t triangle, const physcore::Vec3& point) const;

private:
    /// Marks a child that is an index in `leaves_`.
    static constexpr std::uint32_t kLeaf = 1U << 31;

    struct Node {
        physcore::Vec3x4 low;
        physcore::Vec3x4 high;
        std::array<std::uint32_t, 4> children{};
    };

    struct Leaf {
        BasicFacet<physcore::simd::Float4> facets;
        std::array<std::uint32_t, 4> triangles{};
    };

    struct Item {
        physcore::Aabb box;
        std::uint32_t triangle = 0;
    };

    std::uint32_t build(std::span<Item> items);
    std::uint32_t add_leaf(std::span<Item> items);

    std::vector<Facet> facets_;
    std::vector<Node> nodes_;
    std::vector<Leaf> leaves_;
    std::uint32_t root_ = 0;
};

}  // namespace pipelines
