#pragma once

#include "pipelines/core/cook/cook_context.h"

namespace pipelines::prop {

/// `cook_collision`, which also lists the art's containers and passages for the check `collision.openings`.
[[nodiscard]] physcore::Result<> cook_collision_and_openings(CookContext& work);

}  // namespace pipelines::prop
