#include "pipelines/geometry/cutting/precut.h"
#include "pipelines/geometry/mesh_parts.h"
#include "pipelines/kinds/destructible/cook/makeup.h"
#include "pipelines/kinds/destructible/piece_names.h"

#include <algorithm>

namespace pipelines::destructible {
namespace {

/// A node whose bounds are those of all the pieces, to this share of their diagonal, may be the uncut object.
constexpr double kSameBounds = 0.02;

/// The solid of each node, tagged with the indices of its triangles in the art.
std::map<int, Solid> solids_by_node(const CookContext& work) {
    Mesh numbered = work.art.mesh;
    std::iota(numbered.tags.begin(), numbered.tags.end(), 0U);
    std::map<int, std::vector<std::uint32_t>> triangles;
    for (const std::uint32_t triangle : numbered.tags)
        triangles[work.art.surfaces[work.art.mesh.tags[triangle]].node].push_back(triangle);
    std::map<int, Solid> solids;
    for (const auto& [node, own] : triangles) {
        auto solid = build_solid(submesh(numbered, own),
                                 {.sheet_thickness = work.solid->sheet_thickness, .wrap_clutter = false});
        if (solid) solids.emplace(node, std::move(*solid));
    }
    return solids;
}

bool is_named_broken(const CookContext& work) {
    const std::string_view path = work.asset.source.path;
    return says_broken(path.substr(path.rfind('/') + 1)) ||
           std::ranges::any_of(work.group.nodes, [&](int node) { return says_broken(work.scene.nodes[node].name); });
}

/// Fracture tools leave the object that they have cut where it was. It fills the pieces, which a frame does not.
bool is_uncut_twin(const Solid& solid, const Solid& pieces) {
    const double slack = kSameBounds * pieces.bounds.diagonal();
    return distance(solid.bounds.low, pieces.bounds.low) < slack &&
           distance(solid.bounds.high, pieces.bounds.high) < slack &&
           std::abs(solid.volume() - pieces.volume()) < 0.25 * solid.volume();
}

std::optional<ArtistsPieces> find_named_pieces(const CookContext& work) {
    const std::vector<int> named = nodes_named_as_pieces(work.scene, work.group.nodes);
    const bool has_names = named.size() > 1;
    if (!has_names && !is_named_broken(work)) return std::nullopt;
    std::vector<Solid> solids, others;
    for (auto& [node, solid] : solids_by_node(work))
        (!has_names || std::ranges::binary_search(named, node) ? solids : others).push_back(std::move(solid));
    if (solids.size() < 2) return std::nullopt;
    cutting::PrecutSolid joined = cutting::join_pieces(solids);
    // A broken chair is still built of legs that meet its seat, so that name alone proves little of closed parts.
    const bool is_telling = has_names || std::ranges::count(joined.solid.parts, PartKind::kSheet, &SolidPart::kind) > 1;
    if (!(is_telling ? cutting::do_pieces_mate : cutting::do_pieces_tile)(joined.solid, joined.pieces))
        return std::nullopt;
    std::erase_if(others, [&](const Solid& other) { return is_uncut_twin(other, joined.solid); });
    if (!others.empty()) {
        std::ranges::move(others, std::back_inserter(solids));
        joined = cutting::join_pieces(solids);
    }

    ArtistsPieces found{{std::move(joined.solid)},
                        std::move(joined.pieces),
                        has_names ? "its nodes are named as pieces and fit together"
                                  : "it is named as broken and its nodes fit together"};
    found.traced.sources = found.traced.solid.surface.tags;
    for (std::uint32_t& tag : found.traced.solid.surface.tags) tag = work.art.mesh.tags[tag];
    return found;
}

}  // namespace

std::optional<ArtistsPieces> find_artists_pieces(const CookContext& work, const TracedSolid& whole) {
    if (std::optional<ArtistsPieces> named = find_named_pieces(work)) return named;
    const std::vector<SolidPart>& parts = whole.solid.parts;
    if (!std::ranges::all_of(parts, [](const SolidPart& part) { return part.kind == PartKind::kClosed; }))
        return std::nullopt;
    std::vector<std::uint32_t> pieces(parts.size());
    std::iota(pieces.begin(), pieces.end(), 0U);
    if (!cutting::do_pieces_tile(whole.solid, pieces)) return std::nullopt;
    return ArtistsPieces{whole, std::move(pieces), "its closed parts fit together along cracks"};
}

}  // namespace pipelines::destructible
