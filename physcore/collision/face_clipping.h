#pragma once

#include "physcore/collision/patch.h"
#include "physcore/collision/separating_axis.h"

namespace physcore::collision {

enum class Side : std::uint8_t { kA, kB };

/// The patch on a face of one polytope: what the other turns toward it, cut to the face's outline, as far as that is
/// within `margin` of the face. `lowest` is the other's vertex that is lowest over the face, if that is known.
Patch clip_to_face(const PolytopePair& pair, Side owner, int face, float margin, int lowest = kUnknownVertex);

}  // namespace physcore::collision
