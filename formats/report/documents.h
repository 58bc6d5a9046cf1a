#pragma once

#include "formats/report/report.h"

#include <span>
#include <string>

/// A report for CI servers.
namespace formats {

/// A suite per asset and a case per check. A check fails there when its status is `fail_on` or worse.
[[nodiscard]] std::string write_junit(const Report& report, Status fail_on = Status::kFail);

/// SARIF 2.1.0, with paths from the root.
[[nodiscard]] std::string write_sarif(const Report& report, std::span<const Rule> rules);

/// A path as a relative URI.
[[nodiscard]] std::string percent_encode(std::string_view path);

}  // namespace formats
