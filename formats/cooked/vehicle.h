#pragma once

#include "formats/cooked/asset.h"

namespace formats {

struct CookedVehicle {};

}  // namespace formats
