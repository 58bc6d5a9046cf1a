#pragma once

#include "physcore/fracture/cluster.h"

namespace physcore::fracture {

struct Blow {
    /// In the object's frame.
    Vec3 point;

    /// What the contact would have passed, had nothing given way. N s.
    float impulse = 0;

    /// The one that was struck.
    std::uint32_t leaf = 0;
};

/// Frees the leaf that was struck, and breaks the bonds that the blow reaches. Its impulse spreads over the bonds of a
/// mean leaf, and fades with the square of the distance.
void break_by_blow(Damage& damage, const Cluster& cluster, const Blow& blow);

}  // namespace physcore::fracture
