#pragma once

#include "formats/export/export.h"

/// One writer for each entry of the table of targets.
namespace formats::exporting {

physcore::Result<Export> write_obj(const CookedAsset& asset, const ExportDef& def);

}  // namespace formats::exporting
