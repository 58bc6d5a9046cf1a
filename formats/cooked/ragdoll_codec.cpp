#include "formats/cooked/codec.h"
#include "formats/cooked/ragdoll.h"

#include <ragdoll_generated.h>

namespace formats::codec {

Result<Offset<phys::Ragdoll>> write_ragdoll(FlatBufferBuilder& builder, const CookedRagdoll& /*ragdoll*/) {
    return phys::CreateRagdoll(builder);
}

Result<> read_ragdoll(const phys::Ragdoll& /*stored*/, CookedAsset& asset) {
    asset.ragdoll = std::make_shared<CookedRagdoll>();
    return {};
}

}  // namespace formats::codec
