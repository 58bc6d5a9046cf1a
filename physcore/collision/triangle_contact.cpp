#include "physcore/collision/triangle_contact.h"

#include "physcore/collision/convex_contact.h"
#include "physcore/collision/face_clipping.h"
#include "physcore/collision/polytope_contact.h"

namespace physcore::collision {
namespace {

/// A normal within about 8 degrees of the face's may be that of a real bend too slight to be flagged.
constexpr float kNearlyFlat = 0.99f;

/// The edges of the triangle that lead when it moves along `direction`: one edge, or the two at a corner.
unsigned leading_edges(const Triangle& triangle, Vec3 direction) {
    const auto& corners = triangle.corners;
    const int first =
        largest_axis(Vec3{dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)});
    const int next = (first + 1) % 3, last = (first + 2) % 3;
    const auto is_level = [&](int other) {
        const Vec3 edge = corners[other] - corners[first];
        return dot(edge, direction) * dot(edge, direction) <= 1e-6f * length_squared(edge);
    };
    if (is_level(next) != is_level(last)) return 1U << (is_level(next) ? first : last);
    return 1U << first | 1U << last;
}

/// Up to this share of the size, a vertex that is well within the triangle leaves by its face.
constexpr float kShallowVertex = 0.02f;

/// Whether a plane parts the polytope from all that is both behind `floor` and behind `side`. Seen along the line where
/// those meet, each vertex bounds the slope of that plane from one side.
bool clears_corner(const Polytope& polytope, const Plane& floor, const Plane& side) {
    const Vec3x4 up = Vec3x4::all(floor.normal), out = Vec3x4::all(side.normal);
    simd::Float4 least = 0.0f, most = kFar;
    for (const Vec3x4& block : polytope.packed_vertices) {
        const simd::Float4 height = dot(block, up) - floor.offset, beyond = dot(block, out) - side.offset;
        if (bits(max(height, beyond) <= 0.0f) != 0) return false;
        const simd::Float4 slope = -height / beyond;
        least = max(least, select(beyond > 0.0f, slope, 0.0f));
        most = min(most, select(beyond < 0.0f, slope, kFar));
    }
    return largest(least) < -largest(-most);
}

/// The polytope's edge that is likely to be closest to the line where `floor` and `side` meet. Seen along that line, it
/// follows the outline from the lowest vertex, which is beyond `side`.
std::optional<int> edge_toward_corner(const Polytope& polytope, int vertex, const Plane& floor, const Plane& side) {
    constexpr int kMostSteps = 4;
    const auto seen = [&](int index) {
        const Vec3& point = polytope.vertices[index];
        return Vec3{dot(side.normal, point) - side.offset, dot(floor.normal, point) - floor.offset, 0};
    };
    for (int step = 0; step < kMostSteps; ++step) {
        const Vec3 from = seen(vertex);
        const int edge = polytope.best_edge(vertex, [&](int other) {
            const Vec3 way = seen(other) - from;
            return -way.x / (std::abs(way.x) + std::abs(way.y));
        });
        vertex = polytope.edges[edge].other_end(vertex);
        if (const Vec3 to = seen(vertex); dot(to, to - from) >= 0) return edge;
    }
    return {};
}

/// Most triangles near a polytope either lie under its lowest vertex or pass it by, and need no search for an axis.
Patch polytope_on_triangle(const Polytope& polytope, const Triangle& triangle, float margin) {
    const float center_height = triangle.height_of(polytope.center);
    const int side = center_height >= 0 ? 0 : 1;
    const Plane floor = side == 0 ? Plane{triangle.normal, triangle.offset} : Plane{-triangle.normal, -triangle.offset};
    const int vertex = polytope.support(-floor.normal);
    const Vec3 lowest = polytope.vertices[vertex];
    const float clearance = dot(floor.normal, lowest) - floor.offset;
    if (clearance > margin) return {};

    float inset = kFar;
    int near_edge = 0;
    Plane near_side;
    for (int edge = 0; edge < 3; ++edge) {
        const Vec3& tail = triangle.corners[edge];
        const Vec3 across = cross(triangle.corners[(edge + 1) % 3] - tail, triangle.normal);
        const Vec3 outward = across * (1 / std::max(length(across), 1e-30f));
        const float limit = dot(outward, tail), beyond = dot(outward, lowest - tail);
        if (beyond > margin &&
            clears_corner(polytope, {floor.normal, floor.offset + margin}, {outward, limit + margin}))
            return {};
        if (-beyond >= inset) continue;
        inset = -beyond;
        near_edge = edge;
        near_side = {outward, limit};
    }

    // The line from a sunken vertex to the centre must come up through the triangle too.
    const float depth = std::max(-clearance, 0.0f), height = std::abs(center_height);
    const TrianglePolytope flat(triangle);
    const PolytopePair pair{polytope, flat.view(), {}};
    if (depth <= std::min(kShallowVertex * pair.size(), height) && inset * height > depth * (height + polytope.radius))
        return clip_to_face(pair, Side::kB, side, margin, vertex);
    Features features;
    if (const auto edge = inset < 0 ? edge_toward_corner(polytope, vertex, floor, near_side) : std::nullopt)
        features = {Features::Kind::kEdges, static_cast<std::uint16_t>(*edge), static_cast<std::uint16_t>(near_edge)};
    return polytope_patch(pair, margin, features);
}

}  // namespace

Patch triangle_patch(const ShapeData& convex, const Triangle& triangle, float margin) {
    if (!convex.is_round()) return polytope_on_triangle(convex.polytope(), triangle, margin);
    const bool in_front = triangle.height_of(convex.center()) >= 0;
    const float clearance =
        in_front ? -triangle.offset - convex.reach(-triangle.normal) : triangle.offset - convex.reach(triangle.normal);
    if (clearance > margin) return {};
    return round_patch(place_round(convex), TrianglePolytope(triangle).view(), margin);
}

bool leads_with_active_edge(const Patch& patch, const Triangle& triangle) {
    return ((triangle.active_edges[0] | triangle.active_edges[1]) & leading_edges(triangle, -patch.normal)) != 0;
}

bool is_on_flat_edge(const Patch& patch, const Triangle& triangle) {
    return std::abs(dot(patch.normal, triangle.normal)) <= kNearlyFlat && !leads_with_active_edge(patch, triangle);
}

Patch triangle_face_patch(const ShapeData& convex, const Triangle& triangle, int side, float margin) {
    const TrianglePolytope polytope(triangle);
    if (convex.is_round()) return round_face_patch(place_round(convex), polytope.view(), side, margin);
    return clip_to_face({convex.polytope(), polytope.view(), {}}, Side::kB, side, margin);
}

}  // namespace physcore::collision
