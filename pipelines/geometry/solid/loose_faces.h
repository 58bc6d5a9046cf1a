#pragma once

#include "pipelines/geometry/solid/shells.h"

#include <vector>

namespace pipelines {

/// Replaces sheets that nearly meet, and together enclose a space, by the shell that they make: a crate of six loose
/// faces is a crate. Their gaps may be far wider than it is safe to weld everywhere, where thin walls would collapse.
void join_loose_faces(std::vector<Shell>& shells, double sheet_thickness, RepairLog& log);

}  // namespace pipelines
