#include "pipelines/geometry/simplify/simplify.h"

#include "physcore/collision/closest_points.h"
#include "physcore/mesh/weld.h"
#include "pipelines/geometry/triangle_tree.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace pipelines {

using physcore::MeshGeometry;
using physcore::Vec3;

namespace {

/// meshoptimizer's error is a mean, so it is asked for less and less until the worst place is within the tolerance.
constexpr int kSimplifyAttempts = 10;
constexpr double kTightening = 0.6;

/// The triangles of one material, with vertices of their own.
struct MaterialRegion {
    std::vector<std::uint32_t> vertices;
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> corners;
};

std::map<std::uint16_t, MaterialRegion> split_by_material(const MeshGeometry& mesh) {
    std::map<std::uint16_t, MaterialRegion> regions;
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
        std::vector<std::uint32_t>& corners = regions[mesh.materials.empty() ? 0 : mesh.materials[k]].corners;
        corners.insert(corners.end(), mesh.triangles[k].begin(), mesh.triangles[k].end());
    }
    for (auto& [material, region] : regions) {
        region.vertices = region.corners;
        std::ranges::sort(region.vertices);
        region.vertices.erase(std::ranges::unique(region.vertices).begin(), region.vertices.end());
        for (const std::uint32_t vertex : region.vertices) region.positions.push_back(mesh.vertices[vertex]);
        for (std::uint32_t& corner : region.corners)
            corner =
                static_cast<std::uint32_t>(std::ranges::lower_bound(region.vertices, corner) - region.vertices.begin());
    }
    return regions;
}

/// Cutting across a curved border leaves the border standing as a fin on the new edge, which things would catch on.
/// Turning that edge joins the fin's tip to the surface again.
void fold_down_fins(const std::vector<Vec3>& positions, std::vector<std::uint32_t>& corners, double height) {
    using Edge = std::pair<std::uint32_t, std::uint32_t>;
    const auto next = [](std::size_t corner) { return corner - corner % 3 + (corner + 1) % 3; };
    const auto at = [&](std::size_t corner) { return to_double(positions[corners[corner]]); };
    std::map<Edge, std::size_t> edges;
    for (std::size_t k = 0; k < corners.size(); ++k) edges[{corners[k], corners[next(k)]}] = k;
    std::vector<bool> on_border(positions.size());
    for (const auto& [edge, corner] : edges) {
        if (!edges.contains({edge.second, edge.first})) on_border[edge.first] = on_border[edge.second] = true;
    }

    std::vector<std::size_t> pending(corners.size());
    std::iota(pending.begin(), pending.end(), 0);
    for (std::size_t turns = 0; !pending.empty() && turns < corners.size();) {
        const std::size_t a = pending.back();
        const std::size_t b = next(a);
        const std::size_t tip = next(b);
        pending.pop_back();
        if (!on_border[corners[a]] || !on_border[corners[b]] || !on_border[corners[tip]]) continue;
        const auto across = edges.find({corners[b], corners[a]});
        if (across == edges.end()) continue;
        const std::size_t other = across->second;
        const std::size_t far = next(next(other));
        const DVec3 root = closest_on_segment(at(tip), at(a), at(b));
        const DVec3 fin = area_vector({at(a), at(b), at(tip)});
        const DVec3 surface = area_vector({at(b), at(a), at(far)});
        const bool is_fin = root != at(a) && root != at(b) && distance(root, at(tip)) <= height &&
                            length(fin) < length(surface) / 4 && dot(normalize(fin), normalize(surface)) < 0.95;
        if (!is_fin || edges.contains({corners[tip], corners[far]})) continue;

        edges.erase({corners[a], corners[b]});
        edges.erase({corners[b], corners[a]});
        corners[b] = corners[far];
        corners[next(other)] = corners[tip];
        for (const std::size_t k : {a, b, tip, other, next(other), far}) {
            edges[{corners[k], corners[next(k)]}] = k;
            if (const auto twin = edges.find({corners[next(k)], corners[k]}); twin != edges.end())
                pending.push_back(twin->second);
        }
        ++turns;
    }
}

void add_reduced(const MaterialRegion& region, double error, std::vector<Triangle>& triangles) {
    const float* positions = &region.positions[0].x;
    const float extent = meshopt_simplifyScale(positions, region.positions.size(), sizeof(Vec3));
    if (extent == 0) return;
    std::vector<std::uint32_t> kept(region.corners.size());
    kept.resize(meshopt_simplify(
        kept.data(), region.corners.data(), region.corners.size(), positions, region.positions.size(), sizeof(Vec3), 0,
        std::min(1.0f, static_cast<float>(error / extent)), meshopt_SimplifyLockBorder, nullptr));
    if (kept.size() < region.corners.size()) fold_down_fins(region.positions, kept, 4 * error);
    for (std::size_t k = 0; k < kept.size(); k += 3)
        triangles.push_back({region.vertices[kept[k]], region.vertices[kept[k + 1]], region.vertices[kept[k + 2]]});
}

/// Measures reductions of one mesh, which keep some of its vertices.
class ReductionGauge {
public:
    ReductionGauge(const MeshGeometry& original, double tolerance)
        : original_(original.triangles), tolerance_(tolerance) {
        for (const Vec3 vertex : original.vertices) positions_.push_back(to_double(vertex));
        original_tree_ = TriangleTree(positions_, original_);
    }

    /// Two faceted surfaces are farthest apart at a vertex or where their edges cross, except over a hollow or a hole,
    /// which points spread over each new triangle find. Nothing when the error is over the tolerance.
    std::optional<double> measure(const std::vector<Triangle>& reduced) {
        const TriangleTree reduced_tree(positions_, reduced);
        worst_ = 0;
        for (const DVec3 position : positions_) probe(position, reduced_tree);
        for (const Triangle& triangle : original_) {
            if (worst_ > tolerance_) return {};
            const Corners corners = corners_of(positions_, triangle);
            probe(centroid(corners), reduced_tree);
            DAabb box;
            for (const DVec3 corner : corners) box.add(corner);
            reduced_tree.for_each_in_box(box.grown(tolerance_), [&](std::uint32_t, const Corners& other) {
                probe_crossings(corners, other, reduced_tree);
            });
        }
        for (const Triangle& triangle : reduced) probe_inside(corners_of(positions_, triangle));
        return worst_ <= tolerance_ ? std::optional(worst_) : std::nullopt;
    }

private:
    void probe(DVec3 point, const TriangleTree& surface) {
        if (worst_ > tolerance_ || surface.is_within(point, worst_)) return;
        const std::optional<SurfacePoint> nearest = surface.closest_point(point, tolerance_);
        worst_ = nearest ? std::max(worst_, nearest->distance) : TriangleTree::kNoLimit;
    }

    void probe_crossings(const Corners& old, const Corners& reduced, const TriangleTree& reduced_tree) {
        for (int i = 0; i < 3; ++i) {
            for (int k = 0; k < 3; ++k) {
                const auto pair = physcore::collision::closest_between_segments(old[i], old[(i + 1) % 3], reduced[k],
                                                                                reduced[(k + 1) % 3]);
                const bool is_at_vertex = pair.a == old[i] || pair.a == old[(i + 1) % 3];
                if (is_at_vertex || pair.distance_squared() <= worst_ * worst_) continue;
                probe(pair.a, reduced_tree);
                probe(pair.b, original_tree_);
            }
        }
    }

    void probe_inside(const Corners& corners) {
        constexpr int kDivisions = 6;
        for (int i = 0; i <= kDivisions; ++i) {
            for (int k = 0; i + k <= kDivisions; ++k) {
                const DVec3 offset = (corners[1] - corners[0]) * i + (corners[2] - corners[0]) * k;
                probe(corners[0] + offset / kDivisions, original_tree_);
            }
        }
    }

    const std::vector<Triangle>& original_;
    double tolerance_;
    std::vector<DVec3> positions_;
    TriangleTree original_tree_;
    double worst_ = 0;
};

}  // namespace

SimplifiedMesh simplify_within(const MeshGeometry& geometry, double tolerance) {
    const physcore::Result<MeshGeometry> welded = weld_exactly(geometry);
    if (!welded) return {geometry};
    const std::map<std::uint16_t, MaterialRegion> regions = split_by_material(*welded);
    ReductionGauge gauge(*welded, tolerance);
    double asked = tolerance;
    for (int attempt = 0; attempt < kSimplifyAttempts; ++attempt) {
        MeshGeometry reduced{welded->vertices};
        for (const auto& [material, region] : regions) {
            add_reduced(region, asked, reduced.triangles);
            reduced.materials.resize(reduced.triangles.size(), material);
        }
        if (reduced.triangles.size() >= geometry.triangles.size()) break;
        const std::optional<double> error = reduced.triangles.empty() ? std::nullopt : gauge.measure(reduced.triangles);
        if (error) return {std::move(reduced), *error};
        asked *= kTightening;
    }
    return {geometry};
}

}  // namespace pipelines
