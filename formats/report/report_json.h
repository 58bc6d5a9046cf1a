#pragma once

#include "formats/report/report.h"
#include "formats/text/json.h"

namespace formats {

inline constexpr int kReportSchema = 1;

[[nodiscard]] Json vector_json(physcore::DVec3 vector);

/// Throws `Json::exception` unless it is three numbers.
[[nodiscard]] physcore::DVec3 json_vector(const Json& json);

[[nodiscard]] Json asset_json(const AssetReport& asset);
[[nodiscard]] physcore::Result<AssetReport> read_asset_json(const Json& json);

/// The text of report.json.
[[nodiscard]] std::string write_report_json(const Report& report);
[[nodiscard]] physcore::Result<Report> read_report_json(std::string_view bytes);

}  // namespace formats
