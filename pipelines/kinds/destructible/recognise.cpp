#include "pipelines/kinds/destructible/recognise.h"

#include "formats/import/placed_mesh.h"
#include "pipelines/core/recognise/clues.h"
#include "pipelines/geometry/cutting/precut.h"
#include "pipelines/geometry/solid/topology.h"
#include "pipelines/kinds/destructible/piece_names.h"

namespace pipelines::destructible {
namespace {

constexpr Thing kThings[] = {Thing{"destructible destructable breakable smashable"}.marker().sorting()};

/// The pieces have this share of the art's area. The rest may be the uncut object, which fracture tools leave in place.
constexpr double kNamedShare = 0.45;

/// Anything larger that is made of cells or chunks is a level. Metres.
constexpr double kLargestPrecut = 20;

/// Chess has pieces and a prison has cells, so the names alone do not decide.
std::optional<KindEvidence> by_structure(const Clues& clues) {
    if (clues.figure.longest() > kLargestPrecut || clues.figure.skinned > 0) return {};
    const std::vector<int> named = nodes_named_as_pieces(clues.scene, clues.nodes);
    double area = 0;
    for (const auto& [node, own] : clues.figure.node_areas) area += std::ranges::binary_search(named, node) ? own : 0;
    if (named.empty() || area < kNamedShare * clues.figure.area) return {};

    std::vector<Solid> solids;
    for (const int node : named) {
        const formats::PlacedMesh placed = formats::place_mesh(clues.scene, clues.scene.nodes[node]);
        Mesh mesh;
        append(mesh, placed.positions, placed.triangles);
        if (auto solid = build_solid(std::move(mesh), {.wrap_clutter = false})) solids.push_back(std::move(*solid));
    }
    if (solids.empty()) return {};
    const cutting::PrecutSolid joined = cutting::join_pieces(solids);
    if (!cutting::do_pieces_tile(joined.solid, joined.pieces)) return {};
    return KindEvidence{KindEvidence::kStated, KindBasis::kShape,
                        "its nodes are named as pieces, and fit together along cracks"};
}

}  // namespace

Recognition recognition() { return {.things = kThings, .precedence = 9, .by_structure = by_structure}; }

}  // namespace pipelines::destructible
