#pragma once

#include "physcore/result.h"

#include <filesystem>

namespace testdata {

/// Writes the props into `folder/props`, and `folder/drop.scene.json`, a scene for `physcook simulate`.
/// The lamp and the chair have planted defects, which earn warnings.
[[nodiscard]] physcore::Result<> write_demo(const std::filesystem::path& folder);

}  // namespace testdata
