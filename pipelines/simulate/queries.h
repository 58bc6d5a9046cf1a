#pragma once

#include "pipelines/simulate/stage.h"

namespace pipelines {

/// Puts a query to the world as it stands after `tick` ticks, and adds the answer to the results.
[[nodiscard]] physcore::Result<> ask(const Stage& stage, const formats::SceneQuery& query, std::int64_t tick,
                                     formats::SceneResults& results);

}  // namespace pipelines
