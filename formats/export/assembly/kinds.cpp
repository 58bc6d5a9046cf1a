#include "formats/export/assembly/assembly.h"

namespace formats::exporting {

std::optional<Assembly> assembly_of([[maybe_unused]] const CookedAsset& asset) {
    // Destructibles.
    if (asset.fracture) return destructible_assembly(asset);

    // Characters.

    // Vehicles.

    return std::nullopt;
}

}  // namespace formats::exporting
