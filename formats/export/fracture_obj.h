#pragma once

#include "formats/cooked/asset.h"

#include <string>

/// OBJ text of the leaves of a destructible, assembled. The asset must have a fracture.
namespace formats::exporting {

/// An object for each hull, named for its leaf.
[[nodiscard]] std::string fracture_physics_obj(const CookedAsset& asset);

/// An object for each leaf, with UVs, normals and the names of the materials.
[[nodiscard]] std::string fracture_render_obj(const CookedAsset& asset);

}  // namespace formats::exporting
