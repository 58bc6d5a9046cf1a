#pragma once

#include "pipelines/geometry/cutting/patterns.h"

namespace pipelines::cutting {

/// Planes that take apart something built of beams and boards, the best first, on the way to `count` pieces. A joint
/// lies in a face of one of the two that it joins, and parting it leaves halves that fill their boxes better.
[[nodiscard]] std::vector<PlannedCut> plan_joints(const Chunk& chunk, std::span<const DVec3> samples, int count);

}  // namespace pipelines::cutting
