#include "formats/text/files.h"
#include "pipelines/batch/outputs.h"
#include "tools/batch_commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tools {

namespace fs = std::filesystem;

namespace {

/// The files stay where they are, so their paths must now lead there from the new report.
void relocate(formats::AssetReport& asset, const fs::path& from, const fs::path& to) {
    const auto move = [&](std::string& path) {
        if (!path.empty())
            path = formats::path_text((from / formats::text_path(path)).lexically_normal().lexically_proximate(to));
    };
    move(asset.cooked);
    move(asset.replays);
    move(asset.view);
    for (formats::ExportedFiles& entry : asset.exports) {
        for (std::string& file : entry.files) move(file);
    }
}

}  // namespace

Exit report_command(const Arguments& arguments) {
    formats::Report merged;
    std::map<std::string, std::string> folder_of_asset;
    for (const std::string& folder : arguments.operands) {
        physcore::Result<formats::Report> report = pipelines::read_report(folder);
        if (!report) return complain(Exit::kUsage, report.error().message);
        for (formats::AssetReport& asset : report->assets) {
            // Keeping either would hide the other's findings.
            if (const auto [first, is_new] = folder_of_asset.emplace(asset.source, folder); !is_new) {
                return complain(Exit::kUsage,
                                fmt::format("{} is in both {} and {}; give the runs one --root, so that names differ",
                                            asset.source, first->second, folder));
            }
            relocate(asset, pipelines::absolute_path(folder), pipelines::absolute_path(arguments.output));
            merged.assets.push_back(std::move(asset));
        }
    }
    std::ranges::sort(merged.assets, {}, &formats::AssetReport::source);
    return conclude(merged, arguments.output, arguments);
}

}  // namespace tools
