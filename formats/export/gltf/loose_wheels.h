#pragma once

#include "formats/export/gltf/body_file.h"

namespace formats::exporting {

/// The GLB's nodes that move with a wheel.
struct WheelNodes {
    std::vector<std::size_t> turning;

    /// Those that do not spin.
    std::vector<std::size_t> carried;
};

/// Gives each of a vehicle's wheels that shares a rigid mesh a node of its own, so that it can turn. A
/// wheel that is welded to the body has none.
[[nodiscard]] std::vector<WheelNodes> cut_wheels_loose(const CookedAsset& asset, BodyFile& file);

}  // namespace formats::exporting
