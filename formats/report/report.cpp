#include "formats/report/report.h"

#include "formats/text/quantity.h"

#include <fmt/format.h>

#include <algorithm>

namespace formats {
namespace {

Status status_of(const std::vector<Finding>& findings) {
    Severity worst = Severity::kInfo;
    for (const Finding& finding : findings) worst = std::max(worst, finding.severity);
    return worst == Severity::kError ? Status::kFail : worst == Severity::kWarning ? Status::kWarn : Status::kPass;
}

template <class T>
const T* find_metric(const AssetReport& asset, std::string_view name) {
    const auto found = std::ranges::find(asset.metrics, name, &Metric::name);
    return found == asset.metrics.end() ? nullptr : std::get_if<T>(&found->value);
}

}  // namespace

Status AssetReport::status() const { return cooked.empty() ? Status::kError : status_of(findings); }

void AssetReport::add_check(std::string id, std::vector<Finding> found) {
    for (Finding& finding : found) finding.check = id;
    checks.push_back({std::move(id), status_of(found)});
    std::ranges::move(found, std::back_inserter(findings));
    std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
}

void AssetReport::skip_check(std::string id, std::string reason) {
    checks.push_back({std::move(id), Status::kSkipped, std::move(reason)});
}

std::size_t Report::count(Status status) const { return std::ranges::count(assets, status, &AssetReport::status); }

std::size_t Report::skipped_checks() const {
    std::size_t skipped = 0;
    for (const AssetReport& asset : assets)
        skipped += std::ranges::count(asset.checks, Status::kSkipped, &Check::status);
    return skipped;
}

std::vector<const AssetReport*> Report::worst_first() const {
    std::vector<const AssetReport*> order;
    order.reserve(assets.size());
    for (const AssetReport& asset : assets) order.push_back(&asset);
    std::ranges::stable_sort(order, std::greater{}, &AssetReport::status);
    return order;
}

std::string_view to_string(Severity severity) {
    constexpr std::string_view kWords[] = {"info", "warning", "error"};
    return kWords[static_cast<int>(severity)];
}

std::string_view to_string(Status status) {
    constexpr std::string_view kWords[] = {"skipped", "pass", "warn", "fail", "error"};
    return kWords[static_cast<int>(status)];
}

std::string totals_text(const Report& report) {
    constexpr std::pair<Status, std::string_view> kGroups[] = {{Status::kPass, "passed"},
                                                               {Status::kWarn, "with warnings"},
                                                               {Status::kFail, "failed"},
                                                               {Status::kError, "not cooked"}};
    std::vector<std::string> groups;
    for (const auto& [status, words] : kGroups) {
        if (const std::size_t count = report.count(status); count > 0)
            groups.push_back(fmt::format("{} {}", count, words));
    }
    const std::size_t skipped = report.skipped_checks();
    return fmt::format("{}: {}{}", count_text(report.assets.size(), "asset"), fmt::join(groups, ", "),
                       skipped > 0 ? "; " + count_text(skipped, "check") + " skipped" : "");
}

std::string facts_text(const AssetReport& asset) {
    std::vector<std::string> facts;
    if (const auto* size = find_metric<physcore::DVec3>(asset, "size_m")) {
        facts.push_back(
            fmt::format("{} x {} x {} m", number_text(size->x), number_text(size->y), number_text(size->z)));
    }
    if (const auto* mass = find_metric<double>(asset, "mass_kg")) facts.push_back(mass_text(*mass));
    if (const auto* shapes = find_metric<std::int64_t>(asset, "shapes")) facts.push_back(count_text(*shapes, "shape"));
    return fmt::format("{}", fmt::join(facts, ", "));
}

}  // namespace formats
