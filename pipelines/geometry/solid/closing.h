#pragma once

#include "pipelines/geometry/solid/shells.h"

#include <span>

namespace pipelines {

/// Decides for each open shell whether it is a solid with faces missing, which gets caps, or a sheet.
/// Sets `kind`, `caps` and `volume`.
void close_shells(std::span<Shell> shells, double sheet_thickness);

}  // namespace pipelines
