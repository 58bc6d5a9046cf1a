#include "pipelines/geometry/decompose/decompose.h"

#include "pipelines/geometry/decompose/finish.h"
#include "pipelines/geometry/decompose/merge.h"
#include "pipelines/geometry/decompose/split.h"

#include <algorithm>
#include <string>

namespace pipelines {
namespace {

using namespace decomposition;

// Shares of the diagonal.
constexpr double kDefaultTolerance = 0.015;
constexpr double kDefaultThickness = 0.005;
constexpr double kLeastThickness = 1e-4;

/// The search goes no finer, whatever is asked.
constexpr double kFinestTolerance = 1e-3;

// Shares of the tolerance.
constexpr double kProxyError = 0.04;
constexpr double kCutSnap = 0.02;

/// More parts than this are gathered by place before the search, which keeps its cost bounded on foliage and gravel.
constexpr std::size_t kMostParts = 400;

physcore::Result<DecomposeDef> resolve(DecomposeDef def, double diagonal) {
    if (!(def.tolerance >= 0) || !std::isfinite(def.tolerance))
        return physcore::fail("the tolerance must be a length of 0 or more");
    if (!(def.min_thickness >= 0) || !std::isfinite(def.min_thickness)) {
        return physcore::fail("the minimum thickness must be a length of 0 or more");
    }
    if (def.max_hulls < 1) return physcore::fail("the hull limit must be at least 1");
    if (def.max_vertices < 4 || def.max_vertices > physcore::kMaxHullVertices) {
        return physcore::fail("the vertex limit must be from 4 to " + std::to_string(physcore::kMaxHullVertices));
    }
    if (def.tolerance == 0) def.tolerance = kDefaultTolerance * diagonal;
    if (def.min_thickness == 0) def.min_thickness = std::min(kDefaultThickness * diagonal, def.tolerance);
    def.min_thickness = std::max(def.min_thickness, kLeastThickness * diagonal);
    return def;
}

Patch join(std::span<const Patch> patches) {
    Patch whole;
    for (const Patch& patch : patches) whole.append(patch);
    return whole;
}

std::vector<Patch> gather(std::vector<Patch> parts, const DAabb& bounds) {
    if (parts.size() <= kMostParts) return parts;
    constexpr int kCells = 6;
    std::vector<Patch> cells(static_cast<std::size_t>(kCells) * kCells * kCells);
    for (const Patch& part : parts) {
        const DVec3 place = (part.points[0] - bounds.low) * (kCells / max_component(bounds.size()));
        int cell = 0;
        for (int axis = 0; axis < 3; ++axis)
            cell = cell * kCells + std::clamp(static_cast<int>(place[axis]), 0, kCells - 1);
        cells[cell].append(part);
    }
    std::erase_if(cells, [](const Patch& cell) { return cell.triangles.empty(); });
    return cells;
}

/// All the art as one piece, if one shape fits it.
std::optional<Piece> fit_whole(const Polytope& target, Fitter& fitter) {
    auto cover = fitter.fit(target);
    return cover ? std::optional(Piece{{}, target, std::move(*cover)}) : std::nullopt;
}

}  // namespace

physcore::Result<Decomposition> decompose(const Solid& solid, const DecomposeDef& given) {
    const double diagonal = solid.bounds.diagonal();
    const auto def = resolve(given, diagonal);
    if (!def) return physcore::fail(def.error());
    const double tolerance = std::clamp(def->tolerance, kFinestTolerance * diagonal, diagonal);
    const std::vector<Patch> parts =
        gather(simplify_parts(solid, kProxyError * std::min(tolerance, 0.03 * diagonal)), solid.bounds);
    SolidField field(solid, parts, tolerance);
    Fitter fitter(field, solid.bounds, *def);
    fitter.set_tolerance(tolerance);
    Knife knife(field, kCutSnap * tolerance);

    Polytope whole;
    fitter.wrap(join(parts).points, whole);
    Pieces pieces;
    std::size_t needed = 1;
    const auto budget = static_cast<std::size_t>(def->max_hulls);
    if (auto single = fit_whole(whole, fitter)) {
        pieces.push_back(std::move(*single));
    } else if (def->mode == DecomposeMode::kHull) {
        pieces.push_back({{}, whole, fitter.fit_loosely(whole)});
    } else {
        Split split = split_until_fit(parts, fitter, knife, parts.size() + 4 * budget);
        pieces = std::move(split.pieces);
        merge_pairs(pieces, fitter);
        dissolve_all(pieces, fitter, knife);
        needed = pieces.size() + split.unfinished;
        while (pieces.size() > budget) {
            fitter.set_tolerance(fitter.tolerance() * 1.15);
            merge_pairs(pieces, fitter, budget);
        }
    }
    auto result = finish(std::move(pieces), solid, fitter, *def);
    if (result) {
        result->shapes_needed = static_cast<int>(needed);
        result->over_budget = needed > budget;
    }
    return result;
}

}  // namespace pipelines
