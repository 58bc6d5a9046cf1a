#include "formats/cooked/codec.h"
#include "formats/cooked/level.h"

#include <level_generated.h>

namespace formats::codec {

Result<Offset<phys::Level>> write_level(FlatBufferBuilder& builder, const CookedLevel& /*level*/) {
    return phys::CreateLevel(builder);
}

Result<> read_level(const phys::Level& /*stored*/, CookedAsset& asset) {
    asset.level = std::make_shared<CookedLevel>();
    return {};
}

}  // namespace formats::codec
