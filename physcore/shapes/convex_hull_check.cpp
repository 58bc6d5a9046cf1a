#include "physcore/math/aabb.h"
#include "physcore/shapes/convex_hull.h"

#include <algorithm>
#include <string>

namespace physcore {
namespace {

/// How far a vertex may stray from a plane: a share of the hull's diagonal, plus the rounding of its coordinates.
constexpr double kSlackOfDiagonal = 3e-4;
constexpr double kSlackOfMagnitude = 1e-6;

Result<> check_layout(const ConvexHull& hull) {
    if (hull.vertices.size() < 4 || hull.vertices.size() > kMaxHullVertices) {
        return fail("a hull needs from 4 to " + std::to_string(kMaxHullVertices) + " vertices, and this one has " +
                    std::to_string(hull.vertices.size()));
    }
    if (hull.planes.size() < 4 || hull.face_starts.size() != hull.planes.size() + 1 || hull.face_starts.front() != 0 ||
        hull.face_starts.back() != hull.corners.size()) {
        return fail("the hull's faces do not match its planes and corners");
    }
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        if (hull.face_starts[face + 1] < hull.face_starts[face] + 3) {
            return fail("face " + std::to_string(face) + " of the hull has fewer than three corners");
        }
        const Plane& plane = hull.planes[face];
        if (!std::isfinite(plane.offset) || !(std::abs(length_squared(plane.normal) - 1) < 1e-4f)) {
            return fail("plane " + std::to_string(face) + " of the hull is not finite or has no unit normal");
        }
    }
    if (std::ranges::max(hull.corners) >= hull.vertices.size()) return fail("a corner of the hull names no vertex");
    if (!std::ranges::all_of(hull.vertices, [](Vec3 vertex) { return is_finite(vertex); }))
        return fail("a vertex of the hull is not finite");
    return {};
}

Result<> check_closed(const ConvexHull& hull) {
    std::vector<std::pair<std::uint16_t, std::uint16_t>> edges;
    std::vector<std::size_t> last_face(hull.vertices.size(), SIZE_MAX);
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        std::uint16_t previous = hull.face(face).back();
        for (const std::uint16_t corner : hull.face(face)) {
            if (std::exchange(last_face[corner], face) == face) return fail("a face of the hull repeats a corner");
            edges.emplace_back(std::exchange(previous, corner), corner);
        }
    }
    if (std::ranges::count(last_face, SIZE_MAX) > 0) return fail("a vertex of the hull is on no face");
    std::ranges::sort(edges);
    const bool paired = std::ranges::adjacent_find(edges) == edges.end() && std::ranges::all_of(edges, [&](auto edge) {
                            return std::ranges::binary_search(edges, std::pair{edge.second, edge.first});
                        });
    // Euler's formula tells one closed surface from several.
    if (!paired || hull.vertices.size() + hull.planes.size() != edges.size() / 2 + 2) {
        return fail("the hull is not closed");
    }
    return {};
}

Result<> check_convex(const ConvexHull& hull) {
    DAabb bounds;
    for (const Vec3& vertex : hull.vertices) bounds.add(to_double(vertex));
    const double magnitude = max_component(max(abs(bounds.low), abs(bounds.high)));
    const double slack = kSlackOfDiagonal * bounds.diagonal() + kSlackOfMagnitude * magnitude;
    const auto position = [&](std::size_t vertex) { return to_double(hull.vertices[vertex]) - bounds.center(); };

    double volume = 0;
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        const DVec3 normal = to_double(hull.planes[face].normal);
        const double offset = hull.planes[face].offset - dot(normal, bounds.center());
        for (std::size_t vertex = 0; vertex < hull.vertices.size(); ++vertex) {
            if (dot(normal, position(vertex)) > offset + slack) {
                return fail("the hull is not convex: vertex " + std::to_string(vertex) + " is outside face " +
                            std::to_string(face));
            }
        }
        DVec3 area;
        const DVec3 first = position(hull.face(face).front());
        DVec3 previous = first;
        for (const std::uint16_t corner : hull.face(face)) {
            if (dot(normal, position(corner)) < offset - slack) {
                return fail("face " + std::to_string(face) + " of the hull does not lie in its plane");
            }
            area += cross(previous - first, position(corner) - first);
            previous = position(corner);
        }
        if (dot(area, normal) < -slack * bounds.diagonal()) {
            return fail("face " + std::to_string(face) + " of the hull runs clockwise");
        }
        volume += dot(area, first);
    }
    if (!(volume > 0)) return fail("the hull has no volume");
    return {};
}

}  // namespace

Result<> check_convex_hull(const ConvexHull& hull) {
    if (auto laid_out = check_layout(hull); !laid_out) return laid_out;
    if (auto closed = check_closed(hull); !closed) return closed;
    return check_convex(hull);
}

}  // namespace physcore
