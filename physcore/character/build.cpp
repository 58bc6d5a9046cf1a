#include "physcore/character/build.h"

#include <algorithm>

namespace physcore::character {

Build::Build(const CharacterDef& def)
    : radius(def.radius),
      axis(std::max(0.0, double{def.height} - 2 * radius)),
      skin(1e-3 * radius),
      slop(0.1 * skin),
      near(20 * skin),
      step(def.step),
      slope_sine(trig::sin(def.slope)),
      slope_tangent(slope_sine / trig::cos(def.slope)),
      // A ramp built at exactly the limit comes out a little either side of it in floats.
      face_limit(trig::cos(def.slope + 2e-4)),
      edge_limit(std::max(face_limit, 1 - (step + skin) / radius)) {}

}  // namespace physcore::character
