#include "pipelines/geometry/cutting/fracture.h"

#include "pipelines/geometry/cutting/piece_mass.h"

namespace pipelines {

physcore::Result<Fracture> fracture(const Solid& solid, const MassProperties& whole, const FractureDef& def,
                                    physcore::Executor* executor) {
    physcore::Result<cutting::PieceTree> tree = cutting::grow_tree(solid, def.cuts);
    if (!tree) return physcore::fail(tree.error());
    auto hulls = cutting::fit_piece_hulls(solid, *tree, def.hulls, executor);
    if (!hulls) return physcore::fail(hulls.error());
    MassProperties weighed = whole;
    MassDef mass = def.mass;
    if (tree->has_own_walls) {
        // The pieces are the walls, so no skin has to stand in for those.
        mass.model = MassModel::kSolid;
        weighed.volume = 0;
        for (const cutting::TreePiece& piece : tree->pieces) {
            if (piece.is_leaf) weighed.volume += volume_of(piece.chunk);
        }
        if (def.weighs_walls) weighed.mass *= weighed.volume / whole.volume;
    }
    Fracture result{.masses = cutting::weigh_pieces(solid, *tree, weighed, mass, executor),
                    .hulls = std::move(*hulls),
                    .bonds = cutting::find_bonds(*tree, def.anchors)};
    result.tree = std::move(*tree);
    return result;
}

}  // namespace pipelines
