#pragma once

#include "physcore/mesh/triangle_mesh.h"

#include <string>
#include <vector>

namespace bench {

struct MeshCase {
    std::string name;
    physcore::MeshGeometry geometry;
};

/// Two generated scans, a generated level of flush boxes, and all the art of each real level in the shared material,
/// welded and about its middle. A level that is not there is reported as skipped.
[[nodiscard]] std::vector<MeshCase> mesh_cases();

}  // namespace bench
