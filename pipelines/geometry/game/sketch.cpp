#include "pipelines/geometry/game/sketch.h"

#include "pipelines/geometry/fit/convex_outline.h"
#include "pipelines/geometry/solid/convexity.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace pipelines::game {
namespace {

/// Shares of the size: how far the simplified art may stray, and the thickness that flat points are given.
constexpr double kSketchError = 0.004;
constexpr double kSketchTrace = 1e-5;

/// The grid that the sketch's points lie on. It is far coarser than the rounding of a file's coordinates.
constexpr double kSketchGrid = 1.0 / 2900;

/// Art with no more triangles is not simplified, and a sketch with no more is cut as it is.
constexpr std::size_t kMostExactTriangles = 600;
constexpr std::size_t kMostCutTriangles = 2000;

physcore::DMat3 own_frame(const Mesh& art) {
    const DVec3 up{0, 1, 0};
    DVec3 side = ConvexOutline(art.positions, up).tightest_side();
    physcore::DMat3 turn{side, up, cross(side, up)};
    DAabb bounds;
    for (const DVec3 point : art.positions) bounds.add(transpose_times(turn, point));
    DVec3 lean;
    double total = 0;
    for (const Triangle& triangle : art.triangles) {
        const Corners corners = corners_of(art.positions, triangle);
        const double area = length(area_vector(corners));
        lean += (transpose_times(turn, centroid(corners)) - bounds.center()) * area;
        total += area;
    }
    // Of the four ways to lay the box, the one in which the surface leans toward +X, or else toward +Z.
    const DVec3 size = bounds.size();
    const bool is_square = std::abs(size.x - size.z) < 1e-3 * size.x;
    if (is_square ? std::abs(lean.z) > std::abs(lean.x) : size.z > size.x) {
        side = turn.z;
        lean = {lean.z, 0, -lean.x};
    }
    if ((std::abs(lean.x) > 1e-4 * total * bounds.diagonal() ? lean.x : lean.z) < 0) side = -side;
    return {side, up, cross(side, up)};
}

/// Rounds and sorts the art, so that ties are broken alike whatever order and rounding its file had.
Patch in_standard_order(std::vector<DVec3> points, std::span<const Triangle> triangles, const DAabb& bounds) {
    const double cell = kSketchGrid * bounds.diagonal();
    for (DVec3& point : points) {
        for (int axis = 0; axis < 3; ++axis) point[axis] = std::round((point[axis] - bounds.center()[axis]) / cell);
    }
    std::vector<std::uint32_t> order(points.size()), places(points.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t k) { return std::tuple{points[k].x, points[k].y, points[k].z}; });
    Patch art;
    for (const std::uint32_t point : order) {
        const DVec3 position = max(bounds.low, min(bounds.high, bounds.center() + points[point] * cell));
        if (art.points.empty() || art.points.back() != position) art.points.push_back(position);
        places[point] = static_cast<std::uint32_t>(art.points.size() - 1);
    }
    art.triangles.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles) {
        Triangle corners{places[a], places[b], places[c]};
        std::ranges::rotate(corners, std::ranges::min_element(corners));
        art.triangles.push_back(corners);
    }
    std::ranges::sort(art.triangles);
    return art;
}

/// Keeps one vertex in each cell (Rossignac and Borrel 1993).
Patch cluster_vertices(const Patch& art, double cell) {
    Patch coarse;
    std::map<std::array<double, 3>, std::uint32_t> cells;
    std::vector<std::uint32_t> kept;
    kept.reserve(art.points.size());
    for (const DVec3 point : art.points) {
        const auto [entry, is_new] =
            cells.try_emplace({std::floor(point.x / cell), std::floor(point.y / cell), std::floor(point.z / cell)},
                              static_cast<std::uint32_t>(coarse.points.size()));
        if (is_new) coarse.points.push_back(point);
        kept.push_back(entry->second);
    }
    std::set<Triangle> seen;
    for (const bool wires : {false, true}) {
        for (const Triangle& triangle : art.triangles) {
            const Triangle corners{kept[triangle[0]], kept[triangle[1]], kept[triangle[2]]};
            Triangle sorted = corners;
            std::ranges::sort(sorted);
            const auto [a, b, c] = sorted;
            if ((a == b || b == c) != wires || !seen.insert(wires ? Triangle{a, a, c} : sorted).second) continue;
            coarse.triangles.push_back(corners);
            seen.insert({{a, a, b}, {b, b, c}, {a, a, c}, {a, a, a}, {b, b, b}, {c, c, c}});
        }
    }
    return coarse;
}

}  // namespace

Sketch::Sketch(const Solid& solid) : turn(own_frame(solid.surface)), is_convex(is_plainly_convex(solid)) {
    DAabb bounds;
    points.reserve(solid.surface.positions.size());
    for (const DVec3 point : solid.surface.positions) bounds.add(points.emplace_back(transpose_times(turn, point)));
    size = bounds.diagonal();
    hull = wrap(points);

    Patch whole = in_standard_order(points, solid.surface.triangles, bounds);
    if (whole.triangles.size() > kMostExactTriangles)
        whole = decomposition::simplify_patch(std::move(whole), bounds, kSketchError * size);
    mesh = {std::move(whole.points), std::move(whole.triangles)};
    mesh.tags.resize(mesh.triangles.size());
    tree = TriangleTree(mesh);
}

Polytope Sketch::wrap(std::span<const DVec3> cloud) const {
    Polytope wrapped;
    wrapped.wrap(builder_, cloud, kSketchTrace * size);
    return wrapped;
}

Patch Sketch::coarse() const {
    const Patch whole{mesh.positions, mesh.triangles};
    Patch art = whole;
    for (double cell = size / 100; art.triangles.size() > kMostCutTriangles; cell *= 1.3)
        art = cluster_vertices(whole, cell);
    return art;
}

SurfacePoint nearest_on(const Polytope& hull, DVec3 point) {
    const double rounding = kSketchTrace * hull.bounds.diagonal();
    const auto is_under = [&](const Polytope::Face& face) { return dot(face.normal, point) <= face.offset + rounding; };
    return hull.bounds.grown(rounding).contains(point) && std::ranges::all_of(hull.faces, is_under)
               ? SurfacePoint{point}
               : hull.closest_point(point);
}

}  // namespace pipelines::game
