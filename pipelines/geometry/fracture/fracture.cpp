#include "pipelines/geometry/fracture/fracture.h"

#include "pipelines/geometry/fracture/piece_mass.h"

namespace pipelines {

physcore::Result<Fracture> fracture(const Solid& solid, const MassProperties& whole, const FractureDef& def,
                                    physcore::Executor* executor) {
    physcore::Result<fracturing::PieceTree> tree = fracturing::grow_tree(solid, def.cuts);
    if (!tree) return physcore::fail(tree.error());
    auto hulls = fracturing::fit_piece_hulls(solid, *tree, def.hulls, executor);
    if (!hulls) return physcore::fail(hulls.error());
    Fracture result{.masses = fracturing::weigh_pieces(solid, *tree, whole, def.mass, executor),
                    .hulls = std::move(*hulls),
                    .bonds = fracturing::find_bonds(*tree, def.anchors)};
    result.tree = std::move(*tree);
    return result;
}

}  // namespace pipelines
