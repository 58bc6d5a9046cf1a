#include "formats/cooked/codec.h"
#include "formats/cooked/fracture.h"

#include <fracture_generated.h>

namespace formats::codec {

Result<Offset<phys::Fracture>> write_fracture(FlatBufferBuilder& builder, const CookedFracture& /*fracture*/) {
    return phys::CreateFracture(builder);
}

Result<> read_fracture(const phys::Fracture& /*stored*/, CookedAsset& asset) {
    asset.fracture = std::make_shared<CookedFracture>();
    return {};
}

}  // namespace formats::codec
