#pragma once

#include "formats/report/report.h"
#include "physcore/result.h"

#include <filesystem>
#include <span>

namespace formats {

/// Megabytes, of a million bytes.
inline constexpr int kDefaultPageMegabytes = 30;

/// Writes `report.html` into `folder`, with the assets' `.view` files in it, worst first, until it has `most_bytes`.
/// The others go to `report_files` beside it. The text is always in the page. An asset whose view cannot be read is
/// shown without it, and with the reason.
[[nodiscard]] physcore::Result<> write_report_page(const std::filesystem::path& folder, const Report& report,
                                                   std::span<const Rule> rules, std::size_t most_bytes);

/// The viewer's script and style sheet, which the build bundles from `viewer/`.
[[nodiscard]] std::string_view viewer_script();
[[nodiscard]] std::string_view viewer_style();

}  // namespace formats
