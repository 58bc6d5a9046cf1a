#pragma once

#include "formats/view/model.h"
#include "formats/view/packer.h"

namespace formats {

/// Leaves out each attribute that no vertex sets. `scale` is that of its values.
[[nodiscard]] Json pack_mesh(const ViewMesh& mesh, const ValueScale& scale, bool deforms, Packer& packer);

/// Finer than a heat map's colours.
[[nodiscard]] double value_step(const ValueScale& scale);

}  // namespace formats
