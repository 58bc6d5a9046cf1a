#pragma once

#include "physcore/fracture/cluster.h"

namespace physcore::fracture {

/// In the object's frame. Newtons.
struct PointLoad {
    Vec3 point;
    Vec3 force;
};

/// For each of `cluster.bonds`, its load as a share of what it bears; 0 for one that is broken. The leaves are taken as
/// rigid and the bonds as springs as stiff as they are large. A cluster that is not anchored accelerates freely, and so
/// feels no `gravity` but through its loads.
[[nodiscard]] std::vector<float> find_strains(const Damage& damage, const Cluster& cluster, Vec3 gravity,
                                              std::span<const PointLoad> loads);

}  // namespace physcore::fracture
