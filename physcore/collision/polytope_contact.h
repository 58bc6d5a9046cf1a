#pragma once

#include "physcore/collision/patch.h"
#include "physcore/collision/separating_axis.h"

#include <optional>

namespace physcore::collision {

/// The normal is set even when there are no points: it is then an axis that parts the pair by more than `margin`.
/// `features` are tried first, and then renewed.
Patch polytope_patch(const PolytopePair& pair, float margin, Features& features);

/// The same for two boxes, whose axes have a closed form.
Patch box_patch(const PolytopePair& pair, Vec3 half_a, Vec3 half_b, float margin);

/// The shortest way out for two polytopes that overlap or touch, without the bias toward faces that steadies a patch.
std::optional<Axis> polytope_penetration(const PolytopePair& pair);

}  // namespace physcore::collision
