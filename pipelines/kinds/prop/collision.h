#pragma once

#include "pipelines/core/cook/cook_context.h"

namespace pipelines::prop {

/// A step of the recipe, for the check `collision.openings`, which has no solid to find them in.
[[nodiscard]] physcore::Result<> list_openings(CookContext& work);

}  // namespace pipelines::prop
