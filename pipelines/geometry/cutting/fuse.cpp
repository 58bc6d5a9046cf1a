#include "pipelines/geometry/cutting/fuse.h"

#include "pipelines/geometry/cutting/chains.h"

#include <algorithm>
#include <map>

namespace pipelines::cutting {
namespace {

/// Cells that were cut by different planes through one line agree on it to this share of their size.
constexpr double kSameCorner = 1e-9;

/// Makes one outline of each run of facets that have one origin and share edges. Rims are not flat, and stay apart.
std::map<std::uint32_t, Chain> merge_facets(const Chunk& chunk) {
    DisjointSets sets(chunk.facets.size());
    std::map<Edge, std::uint32_t> owners;
    for (std::uint32_t facet = 0; facet < chunk.facets.size(); ++facet) {
        const Origin& origin = chunk.facets[facet].origin;
        if (origin.kind == FacetKind::kRim) continue;
        for (const Edge& edge : chunk.outline(facet)) {
            owners[edge] = facet;
            const auto twin = owners.find(edge.reversed());
            if (twin == owners.end()) continue;
            const Origin& other = chunk.facets[twin->second].origin;
            if (other.kind == origin.kind && other.source == origin.source) sets.join(facet, twin->second);
        }
    }
    std::map<std::uint32_t, Chain> outlines;
    for (std::uint32_t facet = 0; facet < chunk.facets.size(); ++facet)
        std::ranges::copy(chunk.outline(facet), std::back_inserter(outlines[sets.find(facet)]));
    for (auto& [facet, outline] : outlines) cancel_opposites(outline);
    return outlines;
}

/// Also drops each vertex that is then left in the middle of a straight edge.
Chunk mended(const Chunk& chunk, double tolerance) {
    const std::map<std::uint32_t, Chain> outlines = merge_facets(chunk);
    std::vector<std::vector<std::uint32_t>> neighbours(chunk.positions.size());
    for (const auto& [facet, outline] : outlines) {
        for (const Edge& edge : outline) neighbours[edge.from].push_back(edge.to);
    }
    const auto is_idle = [&](std::uint32_t vertex) {
        if (neighbours[vertex].size() != 2) return false;
        const DVec3 a = chunk.positions[neighbours[vertex][0]] - chunk.positions[vertex];
        const DVec3 b = chunk.positions[neighbours[vertex][1]] - chunk.positions[vertex];
        return dot(a, b) < 0 && length(cross(a, b)) < tolerance * distance(a, b);
    };
    ChunkBuilder builder(chunk.positions);
    Chain straightened;
    for (const auto& [facet, outline] : outlines) {
        straightened.clear();
        for (const Edge& edge : outline) {
            if (is_idle(edge.from)) continue;
            Edge last = edge;
            while (is_idle(last.to)) last = {last.to, neighbours[last.to][neighbours[last.to][0] == last.from ? 1 : 0]};
            straightened.push_back({edge.from, last.to});
        }
        builder.add(chunk.facets[facet].origin, straightened);
    }
    return builder.take();
}

}  // namespace

Chunk fused(const Chunk& cells, std::uint32_t first_crack) {
    const double tolerance = kSameCorner * cells.bounds().diagonal();
    const auto along = [&](std::uint32_t vertex) { return dot(cells.positions[vertex], DVec3{0.48, 0.6, 0.64}); };
    std::vector<std::uint32_t> order(cells.positions.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, along);
    std::vector<std::uint32_t> body_of(order.size());
    for (std::size_t facet = 0; facet < cells.facets.size(); ++facet) {
        for (const Edge& edge : cells.outline(facet)) body_of[edge.from] = cells.facets[facet].origin.body;
    }
    DisjointSets sets(order.size());
    for (auto a = order.begin(); a != order.end(); ++a) {
        for (auto b = a + 1; b != order.end() && along(*b) <= along(*a) + tolerance; ++b) {
            if (body_of[*a] == body_of[*b] && distance(cells.positions[*a], cells.positions[*b]) <= tolerance)
                sets.join(*a, *b);
        }
    }
    ChunkBuilder builder(cells.positions);
    Chain outline;
    for (std::size_t facet = 0; facet < cells.facets.size(); ++facet) {
        const Origin& origin = cells.facets[facet].origin;
        if (origin.is_cut() && origin.source >= first_crack) continue;
        outline.clear();
        for (const Edge& edge : cells.outline(facet)) {
            const Edge joined{sets.find(edge.from), sets.find(edge.to)};
            if (joined.from != joined.to) outline.push_back(joined);
        }
        if (outline.size() >= 3) builder.add(origin, outline);
    }
    Chunk chunk = builder.take();
    Chain open = chunk.edges;
    cancel_opposites(open);
    return open.empty() ? mended(chunk, tolerance) : cells;
}

}  // namespace pipelines::cutting
