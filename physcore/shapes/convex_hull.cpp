#include "physcore/shapes/convex_hull.h"

#include "physcore/shapes/convex_hull_builder.h"

#include <algorithm>
#include <string>

namespace physcore {
namespace {

using Face = ConvexHullBuilder::Face;
using Polygon = std::vector<std::uint32_t>;

constexpr std::uint32_t kNoIndex = 0xffffffffU;

/// The vertices are chosen among this many times as many of the most prominent points.
constexpr std::size_t kCandidatesPerVertex = 16;
constexpr std::size_t kMostCandidates = 1024;

/// Triangles merge when they are coplanar to this share of the hull's length, which covers 16-bit quantized art,
/// and to this share of its thickness.
constexpr double kMergeOfLength = 5e-5;
constexpr double kMergeOfThickness = 2e-3;

/// Below this share of the largest coordinate, a thickness is only the rounding of floats.
constexpr double kFloatNoise = 5e-7;

/// Groups a hull's triangles into flat polygons.
class FaceMerger {
public:
    FaceMerger(std::span<const DVec3> points, std::span<const Face> faces, double tolerance)
        : points_(points), faces_(faces), tolerance_(tolerance), group_of_(faces.size(), kNoIndex) {}

    /// The largest triangles lead, since their planes are the best known. A negative tolerance merges nothing.
    ConvexHull merge() {
        std::vector<std::pair<double, std::uint32_t>> order;
        for (std::uint32_t face = 0; face < faces_.size(); ++face) {
            const auto& corners = faces_[face].corners;
            order.emplace_back(-length_squared(area_of(corners)), face);
        }
        std::ranges::sort(order);
        for (const auto& [size, seed] : order) {
            if (group_of_[seed] == kNoIndex) grow(seed);
        }
        return assemble();
    }

private:
    [[nodiscard]] DVec3 area_of(std::span<const std::uint32_t> polygon) const {
        DVec3 area;
        const DVec3 first = points_[polygon[0]];
        for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
            area += cross(points_[polygon[corner - 1]] - first, points_[polygon[corner]] - first);
        }
        return area;
    }

    [[nodiscard]] bool lies_in(const Face& face, const Face& plane) const {
        return dot(face.normal, plane.normal) > 0.5 && std::ranges::all_of(face.corners, [&](std::uint32_t corner) {
                   return std::abs(dot(plane.normal, points_[corner]) - plane.offset) <= tolerance_;
               });
    }

    void grow(std::uint32_t seed) {
        std::vector<std::uint32_t> members{seed};
        group_of_[seed] = seed;
        for (std::size_t visited = 0; visited < members.size(); ++visited) {
            for (const std::uint32_t next : faces_[members[visited]].neighbors) {
                if (group_of_[next] != kNoIndex || !lies_in(faces_[next], faces_[seed])) continue;
                group_of_[next] = seed;
                members.push_back(next);
            }
        }
        Polygon polygon = outline(members);
        if (members.size() > 1 && !is_convex(polygon, faces_[seed].normal)) {
            for (const std::uint32_t member : members) group_of_[member] = member == seed ? seed : kNoIndex;
            polygon.assign(faces_[seed].corners.begin(), faces_[seed].corners.end());
        }
        polygons_.push_back(std::move(polygon));
        seeds_.push_back(seed);
    }

    /// Empty unless the group's border is one simple loop.
    [[nodiscard]] Polygon outline(std::span<const std::uint32_t> members) const {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
        for (const std::uint32_t member : members) {
            const Face& face = faces_[member];
            for (int edge = 0; edge < 3; ++edge) {
                if (group_of_[face.neighbors[edge]] == group_of_[member]) continue;
                edges.emplace_back(face.corners[edge], face.corners[(edge + 1) % 3]);
            }
        }
        std::ranges::sort(edges);
        Polygon polygon{edges[0].first};
        for (std::uint32_t at = edges[0].second; at != polygon[0] && polygon.size() <= edges.size();) {
            polygon.push_back(at);
            at = std::ranges::lower_bound(edges, std::pair{at, 0U})->second;
        }
        return polygon.size() == edges.size() ? polygon : Polygon{};
    }

    [[nodiscard]] bool is_convex(const Polygon& polygon, DVec3 normal) const {
        for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
            const DVec3 start = points_[polygon[corner]];
            const DVec3 out = normalize(cross(points_[polygon[(corner + 1) % polygon.size()]] - start, normal));
            for (const std::uint32_t other : polygon) {
                if (dot(out, points_[other] - start) > tolerance_) return false;
            }
        }
        return !polygon.empty();
    }

    /// The polygon's own normal is exact for a face along the axes, but unreliable for a sliver; the seed's is neither.
    [[nodiscard]] Plane plane_of(const Polygon& polygon, const Face& seed) const {
        const auto support = [&](DVec3 normal) {
            double highest = dot(normal, points_[polygon[0]]);
            for (const std::uint32_t vertex : used_) highest = std::max(highest, dot(normal, points_[vertex]));
            return highest;
        };
        const auto spread = [&](DVec3 normal) {
            double lowest = dot(normal, points_[polygon[0]]);
            for (const std::uint32_t corner : polygon) lowest = std::min(lowest, dot(normal, points_[corner]));
            return support(normal) - lowest;
        };
        const DVec3 own = normalize(area_of(polygon), seed.normal);
        const Vec3 normal = to_float(spread(own) <= spread(seed.normal) ? own : seed.normal);
        return {normal, static_cast<float>(support(to_double(normal)))};
    }

    /// A vertex inside a polygon is left out, and so is one that only two polygons share: it lies along their edge.
    ConvexHull assemble() {
        std::vector<int> uses(points_.size());
        for (const Polygon& polygon : polygons_) {
            for (const std::uint32_t corner : polygon) ++uses[corner];
        }
        ConvexHull hull;
        std::vector<std::uint16_t> renumbered(points_.size());
        for (std::uint32_t point = 0; point < points_.size(); ++point) {
            if (uses[point] < 3) continue;
            renumbered[point] = static_cast<std::uint16_t>(used_.size());
            used_.push_back(point);
            hull.vertices.push_back(to_float(points_[point]));
        }
        hull.face_starts.push_back(0);
        for (std::size_t index = 0; index < polygons_.size(); ++index) {
            hull.planes.push_back(plane_of(polygons_[index], faces_[seeds_[index]]));
            for (const std::uint32_t corner : polygons_[index]) {
                if (uses[corner] >= 3) hull.corners.push_back(renumbered[corner]);
            }
            hull.face_starts.push_back(static_cast<std::uint16_t>(hull.corners.size()));
        }
        return hull;
    }

    std::span<const DVec3> points_;
    std::span<const Face> faces_;
    double tolerance_;
    std::vector<std::uint32_t> group_of_;
    std::vector<Polygon> polygons_;
    std::vector<std::uint32_t> seeds_;
    std::vector<std::uint32_t> used_;
};

}  // namespace

Result<ConvexHull> build_convex_hull(std::span<const Vec3> points, const HullDef& def) {
    if (def.max_vertices < 4 || def.max_vertices > kMaxHullVertices) {
        return fail("a hull's vertex limit must be from 4 to " + std::to_string(kMaxHullVertices));
    }
    std::vector<DVec3> cloud;
    cloud.reserve(points.size());
    double magnitude = 0;
    for (const Vec3& point : points) {
        if (!is_finite(point)) return fail("point " + std::to_string(cloud.size()) + " of the hull is not finite");
        cloud.push_back(to_double(point));
        magnitude = std::max(magnitude, max_component(abs(cloud.back())));
    }

    const auto limit = static_cast<std::size_t>(def.max_vertices);
    const Error flat{"the hull's points span no volume: they lie in one plane"};
    ConvexHullBuilder builder;
    if (!builder.wrap(cloud, std::min(limit * kCandidatesPerVertex, kMostCandidates))) return fail(flat);
    const double thickness = min_component(builder.extents());
    if (thickness < kFloatNoise * magnitude) return fail(flat);
    const double tolerance = std::min(kMergeOfLength * max_component(builder.extents()), kMergeOfThickness * thickness);

    std::vector<DVec3> candidates;
    for (const std::uint32_t vertex : builder.vertices()) candidates.push_back(cloud[vertex]);
    if (!builder.approximate(candidates, limit, tolerance / 2)) return fail(flat);

    // Merging can pinch off a face where several nearly agree. The bare triangles always make a valid hull.
    for (const double merge_tolerance : {tolerance, tolerance / 8, -1.0}) {
        ConvexHull hull = FaceMerger(candidates, builder.faces(), merge_tolerance).merge();
        if (check_convex_hull(hull)) return hull;
    }
    return fail(flat);
}

}  // namespace physcore
