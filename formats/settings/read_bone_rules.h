#pragma once

#include "formats/settings/bone_rule.h"
#include "formats/text/json.h"

namespace formats {

/// From the object that `ragdoll.bones` takes.
[[nodiscard]] physcore::Result<std::vector<BoneRule>> read_bone_rules(const Json& table);

}  // namespace formats
