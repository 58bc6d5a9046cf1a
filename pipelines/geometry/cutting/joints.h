#pragma once

#include "pipelines/geometry/cutting/patterns.h"

namespace pipelines::cutting {

/// Planes that take apart something built of beams and boards, the best first, on the way to `count` pieces. A joint
/// lies in a face of one of the two that it joins. The best frees a whole beam or board through a small section, and
/// the next best leave halves that fill their boxes better.
[[nodiscard]] std::vector<PlannedCut> plan_joints(const Chunk& chunk, std::span<const DVec3> samples, double volume,
                                                  int count);

/// Whether matter of this volume and spread is one beam or board, and nothing that is built of several.
[[nodiscard]] bool fills_its_box(double volume, const Spread& spread);

}  // namespace pipelines::cutting
