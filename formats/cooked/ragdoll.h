#pragma once

#include "formats/cooked/asset.h"

namespace formats {

struct CookedRagdoll {};

}  // namespace formats
