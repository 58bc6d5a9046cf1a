#pragma once

#include "testdata/models/model.h"

namespace testdata {

/// One use of a kit's piece.
struct Placement {
    /// Index into the kit.
    std::size_t piece = 0;
    DVec3 translation;

    /// About +Y. Degrees.
    double heading = 0;
};

/// Holds each piece's mesh once, and a numbered node for each placement.
[[nodiscard]] std::string to_glb(const Model& kit, const std::vector<Placement>& placements);

}  // namespace testdata
