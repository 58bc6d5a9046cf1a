#pragma once

#include "testdata/models/model.h"

/// Props of many small parts, made to be looked at in the demo's report.
namespace testdata {

/// A planted defect: one hand-made hull stands for the whole ring of stones, and so puts a lid on the shaft.
[[nodiscard]] Model lidded_well();

[[nodiscard]] Model treasure_chest();

}  // namespace testdata
