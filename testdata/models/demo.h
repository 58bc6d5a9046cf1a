#pragma once

#include "physcore/result.h"

#include <filesystem>

namespace testdata {

/// Writes art of each kind into a folder named for it, and `folder/drop.scene.json`, a scene for `physcook simulate`.
/// The lamp, the chair, the well and the keep have planted defects, which earn warnings.
[[nodiscard]] physcore::Result<> write_demo(const std::filesystem::path& folder);

}  // namespace testdata
