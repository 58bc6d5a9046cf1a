#pragma once

#include "formats/export/assembly/assembly.h"
#include "formats/export/common/losses.h"
#include "formats/export/export.h"

#include <pugixml.hpp>

// Each format's writer of one body, and that of an assembly, which calls it. Names of shapes start with `prefix`.

namespace formats::exporting {

/// The mass and the shapes. Hulls go to `assets`.
void fill_mjcf_body(pugi::xml_node assets, pugi::xml_node body, const CookedAsset& prop, const std::string& prefix,
                    Losses& losses);
void add_mjcf_assembly(pugi::xml_node model, const CookedAsset& asset, const Assembly& assembly, Losses& losses);

/// The mass and the shapes. Hulls become side files of `result`.
void fill_urdf_link(pugi::xml_node link, const CookedAsset& prop, const std::string& prefix, Export& result);
void add_urdf_assembly(pugi::xml_node robot, const CookedAsset& asset, const Assembly& assembly, Export& result);

}  // namespace formats::exporting
