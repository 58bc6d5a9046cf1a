#pragma once

#include "formats/report/report.h"
#include "physcore/result.h"

#include <filesystem>
#include <map>

namespace pipelines {

/// The faults that an earlier report knew of.
class Baseline {
public:
    /// From a report.json, or the folder that holds one.
    [[nodiscard]] static physcore::Result<Baseline> read(const std::filesystem::path& path);

    void add(formats::AssetReport asset);

    /// Marks each of the asset's findings as new, worse, unchanged or better, and lists those that are fixed. A finding
    /// that is known keeps the fingerprint that it had.
    void compare(formats::AssetReport& asset) const;

private:
    /// By asset, without those that have no fault.
    std::map<std::string, std::vector<formats::Finding>> faults_;
};

/// Undoes `Baseline::compare`.
void forget_comparison(formats::AssetReport& asset);

}  // namespace pipelines
