#pragma once

#include "physcore/result.h"

#include <string>
#include <string_view>

namespace formats {

/// An asset's share of report.html, made where the asset is at hand. The page takes both parts as they are.
struct View {
    /// PNG or WebP.
    std::string thumbnail;

    /// From `pack_model`.
    std::string model;
};

/// The bytes of a `.view` file.
[[nodiscard]] std::string write_view(const View& view);

/// Fails when the file is damaged or from another release.
[[nodiscard]] physcore::Result<View> read_view(std::string_view bytes);

}  // namespace formats
