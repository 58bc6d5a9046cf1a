#pragma once

#include "formats/report/report.h"

/// What makes two findings the same fault. Measurements, wording and the order of triangles never do.
namespace pipelines {

enum class FaultIdentity : std::uint8_t {
    kAsset,  ///< It shows the worst of the whole asset, which a small edit may move anywhere.
    kNode,   ///< It is about one node.
    kPlace,  ///< It is one of many in a large world.
};

[[nodiscard]] FaultIdentity identity_of(const formats::Finding& finding);

/// As for a gap that is too narrow.
[[nodiscard]] bool is_lower_worse(const formats::Finding& finding);

/// To each finding that has none, one that no other of the asset has, fixed ones included.
void add_fingerprints(formats::AssetReport& asset);

}  // namespace pipelines
