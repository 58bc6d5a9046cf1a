#pragma once

#include "formats/cooked/level.h"
#include "formats/export/common/json_values.h"
#include "formats/export/common/losses.h"

// What a level has beside its collision, for each target that can hold it. The asset must be a level.

namespace formats::exporting {

/// The spawn, goals, links and controller as settings, for a node's `physcook` extras. Engines show those as metadata,
/// and a cook of the export reads them again.
[[nodiscard]] Json level_settings_json(const CookedLevel& level);

/// "KillZone_2" for the third, which physcook reads as a kill volume.
[[nodiscard]] std::string kill_volume_name(std::size_t index);

[[nodiscard]] CookedShape as_shape(const KillVolume& volume);

/// Says which of these a target has no place for.
void add_level_losses(const CookedLevel& level, std::string_view target, Losses& losses);

}  // namespace formats::exporting
