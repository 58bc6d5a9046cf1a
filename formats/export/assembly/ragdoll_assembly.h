#pragma once

#include "formats/export/assembly/assembly.h"
#include "physcore/ragdoll/ragdoll_def.h"

namespace formats::exporting {

/// In the saved pose, with the joints seated on it. The asset must have a ragdoll.
[[nodiscard]] Assembly ragdoll_assembly(const CookedAsset& asset);

/// In the body's frame.
[[nodiscard]] CookedMass ragdoll_body_mass(const physcore::RagdollBody& body);

}  // namespace formats::exporting
