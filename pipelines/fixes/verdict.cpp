#include "pipelines/fixes/verdict.h"

#include <algorithm>
#include <cmath>

namespace pipelines {

using formats::AssetReport;
using formats::Finding;
using formats::Status;

namespace {

/// How much farther from its limit a measurement may get before it has grown.
constexpr double kTolerableGrowth = 1.1;

Status status_of_check(const AssetReport& asset, const std::string& id) {
    const auto found = std::ranges::find(asset.checks, id, &formats::Check::id);
    return found == asset.checks.end() ? Status::kSkipped : found->status;
}

std::ptrdiff_t count_alarms(const AssetReport& asset, const std::string& rule) {
    return std::ranges::count_if(asset.findings, [&](const Finding& of) { return of.rule == rule && is_alarm(of); });
}

bool is_no_worse(const Finding& now, const Finding& earlier) {
    if (now.rule != earlier.rule || now.severity > earlier.severity) return false;
    if (!now.measured || !earlier.measured || now.unit != earlier.unit) return true;
    const auto excess = [](const Finding& of) { return std::abs(*of.measured - of.limit.value_or(0)); };
    return excess(now) <= kTolerableGrowth * excess(earlier);
}

}  // namespace

bool is_cured(const Finding& finding, const AssetReport& after) {
    return status_of_check(after, finding.check) == Status::kPass && count_alarms(after, finding.rule) == 0;
}

bool is_harmed(const AssetReport& before, const AssetReport& after) {
    const auto was_dropped = [&](const formats::Check& check) {
        return check.status != Status::kSkipped && status_of_check(after, check.id) == Status::kSkipped;
    };
    const auto got_worse = [&](const formats::Check& check) {
        return check.status > std::max(status_of_check(before, check.id), Status::kPass);
    };
    const auto is_new = [&](const Finding& now) {
        return is_alarm(now) && (count_alarms(after, now.rule) > count_alarms(before, now.rule) ||
                                 std::ranges::none_of(before.findings, [&](const Finding& earlier) {
                                     return is_no_worse(now, earlier);
                                 }));
    };
    return after.status() > before.status() || std::ranges::any_of(before.checks, was_dropped) ||
           std::ranges::any_of(after.checks, got_worse) || std::ranges::any_of(after.findings, is_new);
}

}  // namespace pipelines
