#pragma once

#include "formats/export/assembly/assembly.h"
#include "formats/export/usd/usda_text.h"

namespace formats::exporting {

/// Writes the joints into the prim that is open, whose frame is the asset's. `bodies` has the path of each body.
void write_usd_joints(UsdaText& text, const Assembly& assembly, const std::vector<std::string>& bodies);

}  // namespace formats::exporting
