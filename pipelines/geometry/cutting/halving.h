#pragma once

#include "pipelines/geometry/cutting/chunk.h"
#include "pipelines/geometry/fit/polytope.h"
#include "pipelines/geometry/solid/solid.h"

namespace pipelines::cutting {

struct HalvingDef {
    /// How far a hull may stand off the solid. Metres.
    double tolerance = 0;

    std::size_t max_hulls = 8;
    std::size_t max_vertices = 64;
};

/// Covers a chunk of the solid with hulls, by cutting through the deepest hollow until none is left. On dense, round
/// art it is many times faster than `decompose`, whose search for cuts along faces and creases gains little there.
/// Empty when it takes too many hulls.
[[nodiscard]] std::vector<Polytope> cover_by_halving(const Chunk& chunk, const Solid& solid, const HalvingDef& def);

}  // namespace pipelines::cutting
