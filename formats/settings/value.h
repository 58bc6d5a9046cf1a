#pragma once

#include "formats/settings/table.h"
#include "formats/text/json.h"

#include <functional>

namespace formats {

/// Puts one checked value into the settings.
using Assignment = std::function<void(Settings&)>;

/// The error says what the setting takes.
[[nodiscard]] physcore::Result<Assignment> parse_value(const SettingSpec& spec, const Json& value);

}  // namespace formats
