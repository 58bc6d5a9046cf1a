#include "formats/export/assembly/assembly.h"
#include "formats/export/assembly/ragdoll_assembly.h"

namespace formats::exporting {

std::optional<Assembly> assembly_of([[maybe_unused]] const CookedAsset& asset) {
    // Destructibles.
    if (asset.fracture) return destructible_assembly(asset);

    // Characters.
    if (asset.ragdoll) return ragdoll_assembly(asset);

    // Vehicles.
    if (asset.vehicle) return vehicle_assembly(asset);

    return std::nullopt;
}

}  // namespace formats::exporting
