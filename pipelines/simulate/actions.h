#pragma once

#include "pipelines/simulate/stage.h"

namespace pipelines {

/// Does what an action does once `tick` ticks are done, which is mostly nothing.
[[nodiscard]] physcore::Result<> perform(Stage& stage, const formats::SceneAction& action, std::int64_t tick);

}  // namespace pipelines
