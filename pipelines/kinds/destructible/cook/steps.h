#pragma once

#include "formats/cooked/fracture.h"
#include "formats/settings/settings.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/geometry/cutting/tree.h"

namespace pipelines::destructible {

/// Glues each island that touches nothing to its nearest neighbour, and gives every bond its strength. The asset needs
/// its shapes, mass and motion, and not yet its fracture. `is_pane` says for each piece whether it is flat glass.
[[nodiscard]] physcore::Result<> set_bond_strengths(const formats::CookedAsset& asset,
                                                    formats::CookedFracture& fracture,
                                                    const formats::Settings& settings,
                                                    const std::vector<bool>& is_pane);

/// A solid that knows which triangle of the art each of its own came from.
struct TracedSolid {
    /// Tagged as `CookContext::solid` is.
    Solid solid;

    /// For each triangle of its surface, the index in `Art::mesh`.
    std::vector<std::uint32_t> sources;
};

/// Traces a solid of `art` without finding it again. Nothing when a repair has moved or replaced some triangle.
[[nodiscard]] std::optional<TracedSolid> match_solid(const Mesh& art, const Solid& solid);

/// The most triangles that cutting may add: `fracture.max_triangles` if that is stated, and else what suits the art.
[[nodiscard]] std::size_t triangle_budget(const CookContext& work);

/// A closed mesh for each leaf of the tree, and an empty one for every other piece. The art keeps its looks. Cracks,
/// and the faces that closed the art, take theirs from the art around them, unless there is an interior material.
[[nodiscard]] std::vector<formats::PieceMesh> make_render_pieces(const CookContext& work, const TracedSolid& traced,
                                                                 const cutting::PieceTree& tree);

}  // namespace pipelines::destructible
