#include "pipelines/geometry/cutting/matter.h"

#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/geometry/cutting/islands.h"
#include "pipelines/geometry/cutting/panes.h"

#include <algorithm>
#include <map>

namespace pipelines::cutting {
namespace {

/// A sheet is cut if it spans this share of the diagonal, or holds this share of the volume.
constexpr double kWideSheet = 0.45;
constexpr double kHeavySheet = 0.1;

/// All sheets are cut if the rest spans less than this share of the diagonal.
constexpr double kLeastCore = 0.3;

/// An island is a speck below this share of the mean leaf, or of the largest island if that is less.
constexpr double kSpeckShare = 0.01;

/// A part that is mostly buried still takes up room in a piece.
constexpr double kLeastWeight = 0.05;

Triangle own_corners(const Solid& solid, const SolidPart& part, std::uint32_t triangle) {
    const auto& [a, b, c] = solid.surface.triangles[triangle];
    return {a - part.first_vertex, b - part.first_vertex, c - part.first_vertex};
}

Chunk two_sided(const Solid& solid, const SolidPart& sheet) {
    Chunk chunk = surface_of(solid, sheet);
    for (std::uint32_t t = sheet.first_triangle; t < sheet.end_triangle; ++t)
        chunk.add({FacetKind::kArt, t, sheet.body}, reversed(own_corners(solid, sheet, t)));
    return chunk;
}

/// Moves a sheet's front and back apart, by these distances in metres.
Chunk thickened(Chunk chunk, double forward, double backward) {
    const auto count = static_cast<std::uint32_t>(chunk.positions.size());
    const std::size_t facets = chunk.facets.size();
    std::vector<DVec3> normals(count);
    for (std::size_t facet = 0; facet < facets; ++facet) {
        const DVec3 normal = normalize(outline_area(chunk.positions, chunk.outline(facet)));
        for (const Edge& edge : chunk.outline(facet)) normals[edge.from] += normal;
    }
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const DVec3 normal = normalize(normals[vertex]);
        chunk.positions.push_back(chunk.positions[vertex] - normal * backward);
        chunk.positions[vertex] += normal * forward;
    }
    Chain border = chunk.edges;
    cancel_opposites(border);
    for (std::size_t facet = 0; facet < facets; ++facet) {
        const Origin origin = chunk.facets[facet].origin;
        const std::span<const Edge> edges = chunk.outline(facet);
        chunk.add(origin, Triangle{edges[0].from + count, edges[2].from + count, edges[1].from + count});
    }
    const Origin rim{FacetKind::kRim, chunk.facets[0].origin.source, chunk.facets[0].origin.body};
    for (const auto& [from, to] : border) {
        chunk.add(rim, Triangle{to, from, from + count});
        chunk.add(rim, Triangle{to, from + count, to + count});
    }
    return chunk;
}

/// A sheet that is the outside of something hollow gets its wall on the inside, where it does not show.
Chunk walled(Chunk sheet, const Solid& solid, const Makeup& makeup, CutMatter& matter) {
    double outward = 0, area = 0;
    for (std::size_t facet = 0; facet < sheet.facets.size(); ++facet) {
        const DVec3 normal = outline_area(sheet.positions, sheet.outline(facet));
        outward += dot(normal, sheet.positions[sheet.outline(facet)[0].from] - solid.bounds.center());
        area += length(normal);
    }
    const bool is_outside = (makeup.is_hollow || !makeup.pieces.empty()) && std::abs(outward) > 2 * makeup.wall * area;
    if (!is_outside) return thickened(std::move(sheet), solid.sheet_thickness / 2, solid.sheet_thickness / 2);
    matter.has_walled_sheets = true;
    return thickened(std::move(sheet), outward > 0 ? 0 : makeup.wall, outward > 0 ? makeup.wall : 0);
}

Chain outline_of(const Triangle& t) { return {{t[0], t[1]}, {t[1], t[2]}, {t[2], t[0]}}; }

Chunk pane_chunk(const Solid& solid, const Pane& pane) {
    const Origin rim{FacetKind::kRim, pane.triangles[0], solid.part_of[pane.triangles[0]]};
    ChunkBuilder builder(solid.surface.positions);
    for (const std::uint32_t t : pane.triangles)
        builder.add({FacetKind::kArt, t, rim.body}, outline_of(solid.surface.triangles[t]));
    for (const Triangle& triangle : pane.edge) builder.add(rim, outline_of(triangle));
    return pane.is_sheet ? thickened(builder.take(), solid.sheet_thickness / 2, solid.sheet_thickness / 2)
                         : builder.take();
}

/// What is left of a part once the panes are out. `is_glazed` marks their triangles.
Chunk unglazed(const Solid& solid, const SolidPart& part, std::span<const Pane> panes,
               const std::vector<bool>& is_glazed) {
    const auto first = is_glazed.begin() + part.first_triangle, end = is_glazed.begin() + part.end_triangle;
    if (std::find(first, end, true) == end) return surface_of(solid, part);
    const auto kept = static_cast<std::uint32_t>(std::find(first, end, false) - is_glazed.begin());
    if (kept == part.end_triangle) return {};
    ChunkBuilder builder(solid.surface.positions);
    for (std::uint32_t t = kept; t < part.end_triangle; ++t) {
        if (!is_glazed[t]) builder.add({FacetKind::kArt, t, part.body}, outline_of(solid.surface.triangles[t]));
    }
    for (const Pane& pane : panes) {
        if (part.kind == PartKind::kSheet || &solid.parts[solid.part_of[pane.triangles[0]]] != &part) continue;
        for (const Triangle& triangle : pane.edge)
            builder.add({FacetKind::kRim, kept, part.body}, outline_of(reversed(triangle)));
    }
    return builder.take();
}

void gather_pieces(const Solid& solid, const Makeup& makeup, CutMatter& matter) {
    matter.pieces.resize(std::ranges::max(makeup.pieces) + 1);
    for (std::size_t index = 0; index < solid.parts.size(); ++index) {
        Chunk chunk = surface_of(solid, solid.parts[index]);
        if (solid.parts[index].kind == PartKind::kSheet) chunk = walled(std::move(chunk), solid, makeup, matter);
        matter.pieces[makeup.pieces[index]].append(chunk);
    }
}

/// For each part, whether it is cut.
std::vector<bool> choose_parts(const Solid& solid) {
    const double diagonal = solid.bounds.diagonal(), volume = solid.volume();
    std::vector<bool> is_cut;
    DAabb core;
    for (const SolidPart& part : solid.parts) {
        is_cut.push_back(part.kind != PartKind::kSheet || part.bounds.diagonal() > kWideSheet * diagonal ||
                         part.share.amount > kHeavySheet * volume);
        if (is_cut.back()) core.add(part.bounds);
    }
    if (core.diagonal() < kLeastCore * diagonal) is_cut.assign(is_cut.size(), true);
    return is_cut;
}

std::vector<double> weigh_bodies(const Solid& solid) {
    std::vector<double> weights(solid.parts.size());
    for (const SolidPart& part : solid.parts) weights[part.body] += part.volume;
    for (std::size_t body = 0; body < weights.size(); ++body) {
        weights[body] =
            weights[body] > 0 ? std::clamp(solid.parts[body].share.amount / weights[body], kLeastWeight, 1.0) : 1;
    }
    return weights;
}

}  // namespace

Chunk surface_of(const Solid& solid, const SolidPart& part) {
    const auto& positions = solid.surface.positions;
    Chunk chunk{.positions = {positions.begin() + part.first_vertex, positions.begin() + part.end_vertex}};
    for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t)
        chunk.add({FacetKind::kArt, t, part.body}, own_corners(solid, part, t));
    return chunk;
}

CutMatter gather_matter(const Solid& solid, int leaves, const Makeup& makeup) {
    CutMatter matter{.body_weights = weigh_bodies(solid)};
    if (!makeup.pieces.empty()) {
        gather_pieces(solid, makeup, matter);
        return matter;
    }
    const std::vector<Pane> panes = find_panes(solid, makeup.stuffs);
    std::vector<bool> is_glazed(solid.surface.triangles.size());
    for (const Pane& pane : panes) {
        matter.panes.push_back(pane_chunk(solid, pane));
        for (const std::uint32_t triangle : pane.triangles) is_glazed[triangle] = true;
    }
    const std::vector<bool> is_cut = choose_parts(solid);
    Chunk all;
    for (std::size_t index = 0; index < solid.parts.size(); ++index) {
        const SolidPart& part = solid.parts[index];
        Chunk chunk = unglazed(solid, part, panes, is_glazed);
        if (chunk.empty()) continue;
        if (is_cut[index] || chunk.facets.size() < part.end_triangle - part.first_triangle) {
            if (part.kind == PartKind::kSheet) chunk = walled(chunk, solid, makeup, matter);
            all.append(chunk);
        } else {
            matter.riders.push_back({two_sided(solid, part)});
        }
    }
    if (all.empty()) return matter;
    std::vector<Chunk> islands = split_into_islands(std::move(all), kTouchingShare * solid.bounds.diagonal());
    std::vector<double> volumes;
    volumes.reserve(islands.size());
    for (const Chunk& island : islands) volumes.push_back(volume_of(island, matter.body_weights));
    const double largest = std::ranges::max(volumes);
    const double least = std::min(
        largest, kSpeckShare * std::min(largest, std::accumulate(volumes.begin(), volumes.end(), 0.0) / leaves));
    for (std::size_t index = 0; index < islands.size(); ++index) {
        if (volumes[index] >= least) {
            matter.islands.push_back(std::move(islands[index]));
        } else {
            matter.riders.push_back({std::move(islands[index]), true});
        }
    }
    return matter;
}

Solid solid_of(const Chunk& chunk, const Solid& whole, std::vector<std::uint32_t>& bodies) {
    const Mesh mesh = triangulate(chunk);
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_body;
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t)
        by_body[chunk.facets[mesh.tags[t]].origin.body].push_back(t);

    Solid solid{.sheet_thickness = whole.sheet_thickness};
    Mesh& surface = solid.surface;
    const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    std::vector<std::uint32_t> renumbered(mesh.positions.size(), kNoIndex);
    for (const auto& [body, triangles] : by_body) {
        const SolidPart& source = whole.parts[body];
        // Overlaps go to the smaller part, and never to a sheet. The uncut part's volume keeps that order.
        SolidPart part{.first_triangle = count(surface.triangles),
                       .first_vertex = count(surface.positions),
                       .body = count(solid.parts),
                       .volume = source.volume + (source.kind == PartKind::kSheet ? 2 * whole.volume() : 0)};
        for (const std::uint32_t t : triangles) {
            Triangle& corners = surface.triangles.emplace_back(mesh.triangles[t]);
            for (std::uint32_t& vertex : corners) {
                if (renumbered[vertex] == kNoIndex) {
                    renumbered[vertex] = count(surface.positions);
                    part.bounds.add(surface.positions.emplace_back(mesh.positions[vertex]));
                }
                vertex = renumbered[vertex];
            }
            const Origin& origin = chunk.facets[mesh.tags[t]].origin;
            surface.tags.push_back(whole.surface.tags[origin.is_cut() ? source.first_triangle : origin.source]);
        }
        part.first_cap = part.end_triangle = count(surface.triangles);
        part.end_vertex = count(surface.positions);
        solid.part_of.resize(part.end_triangle, part.body);
        solid.bounds.add(part.bounds);
        solid.parts.push_back(part);
        bodies.push_back(body);
    }
    solid.tree = TriangleTree(surface);
    return solid;
}

}  // namespace pipelines::cutting
