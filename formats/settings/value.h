#pragma once

#include "formats/settings/layer.h"
#include "formats/settings/table.h"
#include "formats/text/json.h"

namespace formats {

/// The error says what the setting takes.
[[nodiscard]] physcore::Result<Assignment> parse_value(const SettingSpec& spec, const Json& value);

}  // namespace formats
