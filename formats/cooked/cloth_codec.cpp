#include "formats/cooked/cloth.h"
#include "formats/cooked/codec.h"

#include <cloth_generated.h>

namespace formats::codec {

Result<Offset<phys::Cloth>> write_cloth(FlatBufferBuilder& builder, const CookedCloth& /*cloth*/) {
    return phys::CreateCloth(builder);
}

Result<> read_cloth(const phys::Cloth& /*stored*/, CookedAsset& asset) {
    asset.cloth = std::make_shared<CookedCloth>();
    return {};
}

}  // namespace formats::codec
