#pragma once

#include "pipelines/core/kind.h"

namespace pipelines::destructible {

[[nodiscard]] Recognition recognition();

}  // namespace pipelines::destructible
