#include "physcore/collision/separating_axis.h"

#include "physcore/collision/fixed_vector.h"

#include <limits>

namespace physcore::collision {
namespace {

using simd::Float4;

/// Euler's formula bounds both.
constexpr int kMaxFaces = 2 * kMaxHullVertices;
constexpr int kMaxEdges = 3 * kMaxHullVertices;

/// Edges whose angle has a squared sine below this give no reliable axis, and a face's is then as good.
constexpr float kParallel = 1e-8f;

/// Below this, a remembered pair of edges is given up, since a face or a whole stretch may be touching.
constexpr double kClearlySkew = 1e-4;

struct Edge {
    Vec3 tail;
    Vec3 along;
    Vec3 left;
    Vec3 right;
    int index = 0;
};
using Edges = FixedVector<Edge, kMaxEdges>;

/// Lists the edges with an end less than `limit` along `direction`, placed by `place(edge)`.
template <class Place>
void list_edges_below(const Polytope& polytope, Vec3 direction, float limit, Edges& edges, Place place) {
    FixedVector<unsigned, kMaxHullVertices / 4 + 1> below;
    const Vec3x4 along = Vec3x4::all(direction);
    for (const Vec3x4& block : polytope.packed_vertices) below.push_back(bits(dot(block, along) <= limit));
    const auto is_below = [&](int vertex) { return below[vertex / 4] >> (vertex % 4) & 1U; };
    for (const PolytopeEdge& edge : polytope.edges) {
        if ((is_below(edge.tail) | is_below(edge.head)) == 0) continue;
        const Vec3 tail = polytope.vertices[edge.tail];
        edges.push_back(
            place(Edge{tail, polytope.vertices[edge.head] - tail, polytope.planes[edge.left].normal,
                       polytope.planes[edge.right].normal, static_cast<int>(&edge - polytope.edges.data())}));
    }
}

FaceAxis best_box_face(Vec3 offset, Vec3 both_extents) {
    const Vec3 gaps = abs(offset) - both_extents;
    const int axis = largest_axis(gaps);
    return {2 * axis + (offset[axis] > 0 ? 1 : 0), gaps[axis]};
}

}  // namespace

FaceAxis face_axis(const Polytope& owner, int face, const Polytope& other, const Frame& other_in_owner) {
    const Plane& plane = owner.planes[face];
    const int vertex = other.support(other_in_owner.unturn(-plane.normal));
    return {face, dot(plane.normal, other_in_owner * other.vertices[vertex]) - plane.offset, vertex};
}

FaceAxis best_face(const Polytope& owner, const Polytope& other, const Frame& other_in_owner, float enough) {
    // Any point of the other bounds every face's separation from above. Testing the most promising face yields a
    // vertex that lowers all the bounds, so a few tests rule out the rest.
    const std::size_t blocks = owner.packed_normals.size();
    FixedVector<Float4, kMaxFaces / 4 + 1> bounds;
    const auto heights = [&](const Vec3x4& point, std::size_t i) {
        return dot(owner.packed_normals[i], point) - owner.packed_offsets[i];
    };
    const Vec3x4 center = Vec3x4::all(other_in_owner * other.center);
    int face = largest_lane(blocks, [&](std::size_t i) { return bounds.emplace_back() = heights(center, i); }).first;

    FaceAxis best{face, -std::numeric_limits<float>::max()};
    for (std::size_t tested = 0; tested < owner.planes.size(); ++tested) {
        const Plane& plane = owner.planes[face];
        const int vertex = other.support(other_in_owner.unturn(-plane.normal));
        const Vec3 lowest = other_in_owner * other.vertices[vertex];
        const float separation = dot(plane.normal, lowest) - plane.offset;
        if (separation > best.separation) best = {face, separation, vertex};
        if (separation > enough) break;
        const Vec3x4 point = Vec3x4::all(lowest);
        const auto [next, bound] = largest_lane(blocks, [&](std::size_t i) {
            Float4& block = bounds[static_cast<int>(i)];
            return block = min(block, heights(point, i));
        });
        if (bound <= best.separation) break;
        face = next;
    }
    return best;
}

std::optional<EdgeAxis> edge_axis(const PolytopePair& pair, int edge_a, int edge_b) {
    const PolytopeEdge& a = pair.a.edges[edge_a];
    const PolytopeEdge& b = pair.b.edges[edge_b];
    const DVec3 a0 = to_double(pair.a.vertices[a.tail]), a1 = to_double(pair.a.vertices[a.head]);
    const DVec3 b0 = to_double(pair.b_in_a * pair.b.vertices[b.tail]),
                b1 = to_double(pair.b_in_a * pair.b.vertices[b.head]);
    const DVec3 along_a = a1 - a0, along_b = b1 - b0;
    const DVec3 across = cross(along_a, along_b);
    const double size = length_squared(across);
    if (size <= kClearlySkew * length_squared(along_a) * length_squared(along_b)) return {};

    const DVec3 turned = cross(across, b0 - a0);
    const double share_a = dot(turned, along_b), share_b = dot(turned, along_a);
    if (std::min(share_a, share_b) > 0 && std::max(share_a, share_b) < size) {
        const DVec3 normal = across * std::copysign(1 / std::sqrt(size), dot(across, a0 - to_double(pair.a.center)));
        const Axis axis{to_float(normal), static_cast<float>(dot(normal, b0 - a0)),
                        to_float(a0 + along_a * (share_a / size))};
        const double room = std::min(std::min(share_a, size - share_a) / std::sqrt(size * length_squared(along_b)),
                                     std::min(share_b, size - share_b) / std::sqrt(size * length_squared(along_a)));
        return EdgeAxis{axis, edge_a, edge_b, true, static_cast<float>(room)};
    }
    const auto closest = closest_between_segments(a0, a1, b0, b1);
    const double gap = std::sqrt(closest.distance_squared());
    if (gap <= 0.1f * pair.tolerance()) return {};
    return EdgeAxis{
        {to_float((closest.b - closest.a) * (1 / gap)), static_cast<float>(gap), to_float(closest.a)}, edge_a, edge_b};
}

EdgeAxis best_edges(const PolytopePair& pair, int face_a, int face_b, float to_beat) {
    // A winning edge comes within the depth of the other shape, so also of the inside of any of its faces.
    const Frame& frame = pair.b_in_a;
    const float reach = pair.tolerance() - to_beat;
    const Plane& plane_a = pair.a.planes[face_a];
    const Plane& plane_b = pair.b.planes[face_b];
    const Vec3 normal_b = frame.rotation * plane_b.normal;
    Edges edges_a, edges_b;
    list_edges_below(pair.a, normal_b, plane_b.offset + dot(normal_b, frame.position) + reach, edges_a,
                     [](const Edge& edge) { return edge; });
    list_edges_below(pair.b, frame.unturn(plane_a.normal), plane_a.offset - dot(plane_a.normal, frame.position) + reach,
                     edges_b, [&](const Edge& edge) {
                         const Mat3& turn = frame.rotation;
                         return Edge{frame * edge.tail, turn * edge.along, turn * edge.left, turn * edge.right,
                                     edge.index};
                     });

    EdgeAxis best{{.separation = to_beat}};
    for (const Edge& b : edges_b) {
        for (const Edge& a : edges_a) {
            // Only edges whose arcs cross on the Gauss map make a face of the Minkowski difference (Gregorius 2013).
            const float side = dot(b.along, a.left);
            if (side * dot(b.along, a.right) >= 0) continue;
            if (side * dot(a.along, b.left) <= 0 || side * dot(a.along, b.right) >= 0) continue;
            const DVec3 across = cross(to_double(a.along), to_double(b.along));
            const double size = length_squared(across);
            if (size <= double{kParallel} * length_squared(a.along) * length_squared(b.along)) continue;
            const Vec3 normal = to_float(across * ((side > 0 ? 1 : -1) / std::sqrt(size)));
            if (dot(normal, b.tail - a.tail) <= best.axis.separation) continue;
            // Between nearly coplanar faces the signs above are noise, so the whole shapes have the last word.
            const float separation = pair.separation_along(normal);
            if (separation <= best.axis.separation) continue;
            const DVec3 a0 = to_double(a.tail), b0 = to_double(b.tail);
            const auto closest = closest_between_segments(a0, a0 + to_double(a.along), b0, b0 + to_double(b.along));
            best = {{normal, separation, to_float(closest.a)}, a.index, b.index, true};
        }
    }
    return best;
}

Gap polytope_gap(const PolytopePair& pair, Vec3 guess, float enough) {
    const auto support = [&](DVec3 toward) {
        const Vec3 direction = to_float(toward);
        const Vec3 of_b = pair.b.vertices[pair.b.support(pair.b_in_a.unturn(-direction))];
        return PointPair<double>{to_double(pair.a.vertices[pair.a.support(direction)]), to_double(pair.b_in_a * of_b)};
    };
    return find_gap(support, to_double(guess), enough);
}

BoxAxes box_axes(Vec3 half_a, Vec3 half_b, const Frame& b_in_a, float enough) {
    const Mat3& turn = b_in_a.rotation;
    const Mat3 span{abs(turn.x), abs(turn.y), abs(turn.z)};
    const Vec3 offset = b_in_a.position;
    BoxAxes axes;
    axes.of_a = best_box_face(offset, half_a + span * half_b);
    if (axes.of_a.separation > enough) return axes;
    axes.of_b = best_box_face(-b_in_a.unturn(offset), half_b + transpose_times(span, half_a));
    if (axes.of_b.separation > enough) return axes;

    // A lane for each axis of B, against one axis of A at a time (Gottschalk, Lin and Manocha 1996).
    const Vec3x4 b_axes = Vec3x4::of(turn.x, turn.y, turn.z, turn.x);
    const Vec3x4 b_next = Vec3x4::of(span.y * half_b.z, span.z * half_b.x, span.x * half_b.y, span.y * half_b.z);
    const Vec3x4 b_last = Vec3x4::of(span.z * half_b.y, span.x * half_b.z, span.y * half_b.x, span.z * half_b.y);
    const Float4 none = -std::numeric_limits<float>::max();
    const auto gaps = [&](Float4 u, Float4 v, int i, int j, Float4 reach_b) {
        const Float4 gap = abs(u * offset[j] - v * offset[i]) - (abs(v) * half_a[i] + abs(u) * half_a[j]) - reach_b;
        const Float4 size = u * u + v * v;
        // Rounding in the matrix swamps the axis of nearly parallel edges.
        return select(size > 1e-5f, gap / sqrt(max(size, 1e-5f)), none);
    };
    axes.edge_separation = largest(max(
        max(gaps(b_axes.y, b_axes.z, 1, 2, b_next.x + b_last.x), gaps(b_axes.z, b_axes.x, 2, 0, b_next.y + b_last.y)),
        gaps(b_axes.x, b_axes.y, 0, 1, b_next.z + b_last.z)));
    return axes;
}

}  // namespace physcore::collision
