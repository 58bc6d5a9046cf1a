#pragma once

#include "physcore/executor.h"
#include "pipelines/geometry/cutting/piece_hulls.h"
#include "pipelines/geometry/cutting/tree.h"
#include "pipelines/geometry/fit/convex_shape.h"
#include "pipelines/geometry/mass/mass.h"

namespace pipelines {

struct FractureDef {
    cutting::CutDef cuts;
    cutting::PieceHullDef hulls;

    /// What the whole was weighed with.
    MassDef mass;

    /// Unit vectors toward the sides that are fixed to the world.
    std::vector<DVec3> anchors;

    /// Whether what is given walls keeps its density. Otherwise it keeps its mass.
    bool weighs_walls = false;
};

struct Fracture {
    cutting::PieceTree tree;

    /// One for each of `tree.pieces`. The root has no hulls.
    std::vector<MassProperties> masses;
    std::vector<std::vector<ConvexShape>> hulls;

    std::vector<cutting::Bond> bonds;
};

/// Cuts a solid that lies near the origin into a tree of pieces, whose masses add up to that of `whole`, but see
/// `weighs_walls`. Fails only when `def` is out of range.
[[nodiscard]] physcore::Result<Fracture> fracture(const Solid& solid, const MassProperties& whole,
                                                  const FractureDef& def, physcore::Executor* executor = nullptr);

}  // namespace pipelines
