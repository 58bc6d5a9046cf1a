#include "pipelines/geometry/cutting/joints.h"

#include <algorithm>
#include <map>

namespace pipelines::cutting {
namespace {

/// Of the box with the same spread. A board with some relief fills this much, and two at a right angle do not.
constexpr double kBeamFill = 0.7;

/// So many of the largest faces are tried.
constexpr std::size_t kJointFaces = 48;

/// A cut lies this far off its face, so that it shaves no film from it. A share of the diagonal.
constexpr double kJointClearance = 0.002;

/// Each half is worth at least this share of a piece.
constexpr double kLeastHalf = 0.5;

/// The matter within this share of the diagonal of a plane stands for what it cuts through. Each share of the whole
/// that lies there costs this many times the whole's box.
constexpr double kKerf = 0.02;
constexpr double kKerfCost = 1.5;

std::vector<DPlane> largest_faces(const Chunk& chunk, double clearance) {
    std::map<std::array<std::int64_t, 4>, std::pair<double, DPlane>> faces;
    for (std::size_t facet = 0; facet < chunk.facets.size(); ++facet) {
        if (chunk.facets[facet].origin.is_cut()) continue;
        const DVec3 area = outline_area(chunk.positions, chunk.outline(facet)), normal = normalize(area);
        const double offset = dot(normal, chunk.positions[chunk.outline(facet)[0].from]);
        const std::array<std::int64_t, 4> key{std::llround(normal.x * 100), std::llround(normal.y * 100),
                                              std::llround(normal.z * 100), std::llround(offset / clearance)};
        faces.try_emplace(key, 0, DPlane{normal, offset + clearance}).first->second.first += length(area);
    }
    std::vector<std::pair<double, DPlane>> sorted;
    sorted.reserve(faces.size());
    for (const auto& [key, face] : faces) sorted.push_back(face);
    std::ranges::stable_sort(sorted, {}, [](const auto& face) { return -face.first; });
    std::vector<DPlane> planes(std::min(sorted.size(), kJointFaces));
    for (std::size_t index = 0; index < planes.size(); ++index) planes[index] = sorted[index].second;
    return planes;
}

double spread_volume(const Spread& spread) { return spread.extents().x * spread.extents().y * spread.extents().z; }

/// What a half counts as: nothing unless it is a beam or a board, and less for the stubs of others that it has on it.
double share_freed(double share, double volume, const Spread& half) {
    const double fill = std::min(share * volume / spread_volume(half), 1.0);
    return fill >= kBeamFill ? share * fill * fill : 0;
}

}  // namespace

bool fills_its_box(double volume, const Spread& spread) { return volume >= kBeamFill * spread_volume(spread); }

std::vector<PlannedCut> plan_joints(const Chunk& chunk, std::span<const DVec3> samples, double volume, int count) {
    const double diagonal = chunk.bounds().diagonal(), all = static_cast<double>(samples.size());
    std::vector<DPlane> planes = largest_faces(chunk, kJointClearance * diagonal);
    // What is round has no such faces, and is halved.
    const Spread spread = spread_of(samples);
    for (int axis = 0; axis < 3; ++axis) planes.push_back({spread.axes[axis], dot(spread.axes[axis], spread.center)});

    const double whole = spread_volume(spread);
    std::vector<std::pair<std::pair<bool, double>, PlannedCut>> ranked;
    std::vector<DVec3> below, above;
    for (const DPlane& plane : planes) {
        below.clear();
        above.clear();
        std::array<double, 2> near{};
        for (const DVec3& sample : samples) {
            const double height = plane.height(sample);
            (height < 0 ? below : above).push_back(sample);
            if (std::abs(height) < kKerf * diagonal) ++near[height < 0 ? 0 : 1];
        }
        const double share = static_cast<double>(below.size()) / all;
        if (std::min(share, 1 - share) < kLeastHalf / count) continue;
        const Spread low = spread_of(below), high = spread_of(above);
        const double kerf = (2 * std::min(near[0], near[1]) + 1) / all;
        const double freed = std::max(share_freed(share, volume, low), share_freed(1 - share, volume, high));
        const auto cost = freed > 0
                              ? std::pair(false, kerf / (freed * freed))
                              : std::pair(true, spread_volume(low) + spread_volume(high) + kKerfCost * whole * kerf);
        ranked.push_back({cost, {spread.center - plane.normal * plane.height(spread.center), plane.normal, share}});
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<PlannedCut> cuts(ranked.size());
    for (std::size_t index = 0; index < cuts.size(); ++index) cuts[index] = ranked[index].second;
    return cuts;
}

}  // namespace pipelines::cutting
