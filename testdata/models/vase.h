#pragma once

#include "testdata/models/model.h"

namespace testdata {

/// Hollow, half a metre high, and standing on the origin. For breaking.
[[nodiscard]] Model vase();

}  // namespace testdata
