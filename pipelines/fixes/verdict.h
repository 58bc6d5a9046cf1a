#pragma once

#include "formats/report/report.h"

/// What a trial shows.
namespace pipelines {

/// A warning or an error. What is waived is neither.
[[nodiscard]] inline bool is_alarm(const formats::Finding& finding) {
    return finding.severity != formats::Severity::kInfo;
}

/// Whether the check that raised the finding now runs and passes, and no other check raises its rule instead.
[[nodiscard]] bool is_cured(const formats::Finding& finding, const formats::AssetReport& after);

/// Whether the asset is no longer cooked, a check is worse or no longer runs, or an alarm is new or has grown.
[[nodiscard]] bool is_harmed(const formats::AssetReport& before, const formats::AssetReport& after);

}  // namespace pipelines
