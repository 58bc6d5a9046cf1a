#pragma once

#include "pipelines/geometry/cutting/cavity.h"
#include "pipelines/geometry/cutting/chunk.h"
#include "pipelines/geometry/cutting/crack.h"

/// Takes a cavity out of a chunk of `solid`. The outside stays as it is. Each adds the cracks that it cuts along.
namespace pipelines::cutting {

/// A side of a crate, or a stave or a head of a barrel.
struct Panel {
    Chunk chunk;

    /// A unit vector along it, as boards would run.
    DVec3 grain;
};

/// Six sides round a box, or else two heads and an even number of `staves`.
[[nodiscard]] std::vector<Panel> split_into_panels(Chunk chunk, const Solid& solid, const Cavity& cavity, int staves,
                                                   std::vector<Crack>& cracks);

/// As one wall. The cavity has rings.
[[nodiscard]] Chunk hollowed(Chunk chunk, const Solid& solid, const Cavity& cavity, std::vector<Crack>& cracks);

}  // namespace pipelines::cutting
