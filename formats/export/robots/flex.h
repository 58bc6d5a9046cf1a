#pragma once

#include "formats/cooked/asset.h"

#include <pugixml.hpp>

#include <string>

namespace formats::exporting {

/// Makes a level's triangles collide in MuJoCo, whose meshes collide only as hulls: adds a rigid flex for each
/// material, fixed to the body of this name.
void add_level_flexes(pugi::xml_node model, const CookedAsset& asset, const std::string& body);

}  // namespace formats::exporting
