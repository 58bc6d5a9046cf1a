#pragma once

#include "physcore/shapes/convex_hull.h"
#include "physcore/shapes/packed_vectors.h"

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace physcore {

/// Runs from `tail` to `head` anticlockwise round face `left`.
struct PolytopeEdge {
    std::uint16_t tail = 0;
    std::uint16_t head = 0;
    std::uint16_t left = 0;
    std::uint16_t right = 0;

    [[nodiscard]] int other_end(int vertex) const { return tail + head - vertex; }
};

/// A view of a box, a hull or a triangle, as the narrow phase needs it. A triangle has two faces.
struct Polytope {
    std::span<const Vec3> vertices;
    std::span<const Plane> planes;
    std::span<const PolytopeEdge> edges;
    const std::uint16_t* corners = nullptr;
    const std::uint16_t* face_starts = nullptr;

    /// The faces round each vertex, laid out like the corners of each face.
    const std::uint16_t* fans = nullptr;
    const std::uint16_t* fan_starts = nullptr;

    /// The edges at each vertex, laid out like `fans`.
    const std::uint16_t* fan_edges = nullptr;

    /// Four to a block, padded with the first.
    std::span<const Vec3x4> packed_vertices;
    std::span<const Vec3x4> packed_normals;
    const simd::Float4* packed_offsets = nullptr;

    /// A point inside, and the distances from it to the farthest vertex and to the nearest face.
    Vec3 center;
    float radius = 0;
    float inner_radius = 0;

    /// Whether some neighbouring faces are within `kFacetCosine` of each other.
    bool faceted = false;
    static constexpr float kFacetCosine = 0.985f;

    [[nodiscard]] std::span<const std::uint16_t> face(int index) const {
        return {corners + face_starts[index], corners + face_starts[index + 1]};
    }
    [[nodiscard]] std::span<const std::uint16_t> faces_around(int vertex) const {
        return {fans + fan_starts[vertex], fans + fan_starts[vertex + 1]};
    }

    /// The vertex farthest along `direction`.
    [[nodiscard]] PHYSCORE_INLINE int support(Vec3 direction) const { return most_along(packed_vertices, direction); }

    /// The face whose normal is nearest `direction`.
    [[nodiscard]] PHYSCORE_INLINE int facing(Vec3 direction) const { return most_along(packed_normals, direction); }

    /// The same among the faces round one vertex.
    [[nodiscard]] PHYSCORE_INLINE int facing(Vec3 direction, int vertex) const {
        return best_of(faces_around(vertex), [&](int index) { return dot(planes[index].normal, direction); });
    }

    /// The same between the two faces of an edge.
    [[nodiscard]] PHYSCORE_INLINE int facing(Vec3 direction, const PolytopeEdge& edge) const {
        return dot(planes[edge.left].normal - planes[edge.right].normal, direction) >= 0 ? edge.left : edge.right;
    }

    /// The edge at `vertex` whose other end has the highest `score`.
    template <class Score>
    [[nodiscard]] PHYSCORE_INLINE int best_edge(int vertex, Score score) const {
        return best_of({fan_edges + fan_starts[vertex], fan_edges + fan_starts[vertex + 1]},
                       [&](int index) { return score(edges[index].other_end(vertex)); });
    }

    /// The edge from the vertex that is farthest along `direction` to the farthest of its neighbours.
    [[nodiscard]] int leading_edge(Vec3 direction) const {
        return best_edge(support(direction), [&](int other) { return dot(vertices[other], direction); });
    }

    /// The greatest height of `point` over the plane of a face. Negative inside.
    [[nodiscard]] PHYSCORE_INLINE float height_of(Vec3 point) const {
        const Vec3x4 place = Vec3x4::all(point);
        simd::Float4 best = -std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < packed_normals.size(); ++i)
            best = max(best, dot(packed_normals[i], place) - packed_offsets[i]);
        return largest(best);
    }

    /// The face with that height.
    [[nodiscard]] int face_below(Vec3 point) const {
        const Vec3x4 place = Vec3x4::all(point);
        const auto heights = [&](std::size_t i) { return dot(packed_normals[i], place) - packed_offsets[i]; };
        return largest_lane(packed_normals.size(), heights).first;
    }

    /// The largest `dot(vertex, direction)`.
    [[nodiscard]] PHYSCORE_INLINE float reach(Vec3 direction) const {
        const Vec3x4 along = Vec3x4::all(direction);
        simd::Float4 best = -std::numeric_limits<float>::max();
        for (const Vec3x4& block : packed_vertices) best = max(best, dot(block, along));
        return largest(best);
    }

private:
    template <class Score>
    PHYSCORE_INLINE static int best_of(std::span<const std::uint16_t> indices, Score score) {
        int best = indices[0];
        float best_score = -std::numeric_limits<float>::infinity();
        for (const int index : indices) {
            const float value = score(index);
            // Arithmetic, since a branch here cannot be predicted.
            best += (index - best) * static_cast<int>(value > best_score);
            best_score = std::max(best_score, value);
        }
        return best;
    }

    PHYSCORE_INLINE static int most_along(std::span<const Vec3x4> blocks, Vec3 direction) {
        const Vec3x4 along = Vec3x4::all(direction);
        return largest_lane(blocks.size(), [&](std::size_t i) { return dot(blocks[i], along); }).first;
    }
};

/// Owns a valid hull and the tables that its `Polytope` views.
class PolytopeTables {
public:
    /// `center` is a point inside.
    PolytopeTables(ConvexHull hull, Vec3 center);
    PolytopeTables(const PolytopeTables&) = delete;
    PolytopeTables& operator=(const PolytopeTables&) = delete;

    [[nodiscard]] const ConvexHull& hull() const { return hull_; }
    [[nodiscard]] const Polytope& view() const { return view_; }

private:
    void link_faces();
    void pack();

    Polytope view_;
    ConvexHull hull_;
    std::vector<PolytopeEdge> edges_;
    std::vector<std::uint16_t> fans_;
    std::vector<std::uint16_t> fan_starts_;
    std::vector<std::uint16_t> fan_edges_;
    std::vector<Vec3x4> packed_vertices_;
    std::vector<Vec3x4> packed_normals_;
    std::vector<simd::Float4> packed_offsets_;
};

/// Face `2 * axis` looks down that axis and face `2 * axis + 1` up it. Bit `axis` of a vertex's index is set on the
/// upper side.
[[nodiscard]] ConvexHull box_hull(Vec3 half_extents);

}  // namespace physcore
