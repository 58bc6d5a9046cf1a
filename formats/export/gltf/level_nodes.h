#pragma once

#include "formats/export/gltf/body_file.h"
#include "physcore/function_ref.h"

namespace formats::exporting {

/// Does nothing unless the asset is a level. Puts its places in the body's extras, and gives each kill volume a node
/// below the body, whose members `describe` supplies from its name and shape. `frame` is the body's in the asset's.
void add_level_nodes(const CookedAsset& asset, BodyFile& file, const physcore::DTransform& frame,
                     physcore::FunctionRef<Json(const std::string&, const physcore::Shape&)> describe);

}  // namespace formats::exporting
