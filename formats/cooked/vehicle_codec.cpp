#include "formats/cooked/codec.h"
#include "formats/cooked/vehicle.h"

#include <vehicle_generated.h>

namespace formats::codec {

Result<Offset<phys::Vehicle>> write_vehicle(FlatBufferBuilder& builder, const CookedVehicle& /*vehicle*/) {
    return phys::CreateVehicle(builder);
}

Result<> read_vehicle(const phys::Vehicle& /*stored*/, CookedAsset& asset) {
    asset.vehicle = std::make_shared<CookedVehicle>();
    return {};
}

}  // namespace formats::codec
