#pragma once

#include "formats/settings/settings.h"

#include <span>
#include <string_view>
#include <variant>

namespace formats {

/// Where a setting is kept, which also gives its type. An optional one may be set to null or "auto".
using SettingField =
    std::variant<bool Settings::*, std::optional<bool> Settings::*, int Settings::*, double Settings::*,
                 std::optional<double> Settings::*, std::string Settings::*, std::vector<std::string> Settings::*,
                 std::optional<physcore::DVec3> Settings::*, std::vector<MaterialRule> Settings::*,
                 std::vector<BoneRule> Settings::*, std::vector<physcore::DVec3> Settings::*,
                 std::vector<LinkSetting> Settings::*, std::vector<int> Settings::*, std::vector<double> Settings::*,
                 std::vector<std::array<double, 2>> Settings::*>;

/// One row of the table that feeds defaults, checking, `explain` and the manual.
struct SettingSpec {
    std::string_view key;
    SettingField field;

    /// JSON.
    std::string_view default_value;
    std::string_view meaning;

    /// Of a number, inclusive.
    double low = 0;
    double high = 0;

    /// The words allowed; empty for free text.
    std::vector<std::string_view> choices;
};

[[nodiscard]] std::span<const SettingSpec> setting_table();

/// Null when there is no such key.
[[nodiscard]] const SettingSpec* find_setting(std::string_view key);

/// What the setting takes, such as "a number from 0 to 1".
[[nodiscard]] std::string accepted_values(const SettingSpec& spec);

struct MaterialPreset {
    std::string_view name;

    /// kg/m3.
    double density;
    double friction;
    double restitution;
};

[[nodiscard]] std::span<const MaterialPreset> material_presets();

}  // namespace formats
