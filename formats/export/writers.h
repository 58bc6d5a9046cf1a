#pragma once

#include "formats/export/export.h"

/// One writer for each entry of the table of targets.
namespace formats::exporting {

physcore::Result<Export> write_gltf(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_godot(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_unreal(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_usd(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_mjcf(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_urdf(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_json(const CookedAsset& asset, const ExportDef& def);
physcore::Result<Export> write_obj(const CookedAsset& asset, const ExportDef& def);

}  // namespace formats::exporting
