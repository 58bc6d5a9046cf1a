#pragma once

#include "physcore/dynamics/solver_body.h"

#include <cstdint>
#include <span>

namespace physcore::dynamics {

/// Turns one to eight gyroscopic bodies through a substep of Euler's equations. `rows` are those of the solver's
/// bodies.
void tumble(std::span<const std::uint32_t> rows, BodyMotion* motions, BodyInertia* inertias, float substep,
            bool use_avx2);

}  // namespace physcore::dynamics
