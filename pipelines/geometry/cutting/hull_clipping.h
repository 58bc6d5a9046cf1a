#pragma once

#include "pipelines/geometry/fit/polytope.h"

#include <algorithm>
#include <optional>

namespace pipelines::cutting {

template <class Visit>
void for_each_edge(const Polytope& hull, Visit visit) {
    for (const Polytope::Face& face : hull.faces) {
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t from = face.corners[i], to = face.corners[(i + 1) % 3];
            if (from < to) visit(hull.vertices[from], hull.vertices[to]);
        }
    }
}

/// Nothing when the points span no volume. With a limit it keeps the most prominent, so it never reaches farther.
inline std::optional<Polytope> hull_of(std::span<const DVec3> points, std::size_t max_vertices = SIZE_MAX) {
    physcore::ConvexHullBuilder builder;
    if (!builder.wrap(points)) return std::nullopt;
    Polytope hull;
    hull.assign(builder, points);
    if (hull.vertices.size() <= max_vertices) return hull;
    const std::vector<DVec3> corners = hull.vertices;
    if (!builder.approximate(corners, max_vertices, 0)) return std::nullopt;
    hull.assign(builder, corners);
    return hull;
}

/// Nothing when no volume is left.
inline std::optional<Polytope> clipped(const Polytope& hull, const DPlane& kept) {
    std::vector<DVec3> points;
    std::ranges::copy_if(hull.vertices, std::back_inserter(points),
                         [&](DVec3 vertex) { return kept.height(vertex) <= 0; });
    if (points.size() == hull.vertices.size()) return hull;
    for_each_edge(hull, [&](DVec3 start, DVec3 end) {
        const double from = kept.height(start), to = kept.height(end);
        if ((from > 0) != (to > 0)) points.push_back(lerp(start, end, from / (from - to)));
    });
    return hull_of(points);
}

}  // namespace pipelines::cutting
