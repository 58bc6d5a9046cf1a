#pragma once

#include "formats/export/export.h"

namespace formats::exporting {

using ExportWriter = physcore::Result<Export>(const CookedAsset& asset, const ExportDef& def);

/// The simulated sheet at rest, as one object.
[[nodiscard]] Export write_cloth_obj(const CookedAsset& asset, const ExportDef& def);

/// A MuJoCo flex with the same particles and pins.
[[nodiscard]] Export write_cloth_mjcf(const CookedAsset& asset, const ExportDef& def);

/// Has a target with no place for cloth write what else there is, and reports the loss.
[[nodiscard]] physcore::Result<Export> write_without_cloth(const CookedAsset& asset, const ExportDef& def,
                                                           ExportWriter* write);

template <ExportWriter* kWrite>
physcore::Result<Export> rigid_only(const CookedAsset& asset, const ExportDef& def) {
    return asset.cloth ? write_without_cloth(asset, def, kWrite) : kWrite(asset, def);
}

}  // namespace formats::exporting
