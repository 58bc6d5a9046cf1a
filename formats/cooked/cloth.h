#pragma once

#include "formats/cooked/asset.h"

namespace formats {

struct CookedCloth {};

}  // namespace formats
