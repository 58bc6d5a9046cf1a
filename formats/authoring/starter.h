#pragma once

#include <string>
#include <string_view>

/// What `physcook init` writes. Both come from the settings table.
namespace formats {

inline constexpr std::string_view kSettingsSchemaName = "physcook.schema.json";

/// A physcook.json that sets nothing. The usual settings stand in it as comments, any of which can be switched on.
[[nodiscard]] std::string starter_settings();

/// A JSON Schema, draft 7, for physcook.json and sidecars, with keys dotted or nested.
[[nodiscard]] std::string settings_schema();

}  // namespace formats
