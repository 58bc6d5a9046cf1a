#include "pipelines/batch/discovery.h"

#include "formats/import/import.h"
#include "formats/text/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace pipelines {

namespace fs = std::filesystem;
using formats::path_text;
using physcore::fail;
using physcore::Result;

namespace {

/// An export is named `<asset>.<something>` and lies beside `<asset>.phys`, whichever run wrote it.
bool is_our_output(const std::string& name, const std::set<std::string>& neighbours) {
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        const std::string asset = name.substr(0, dot);
        if (neighbours.contains(asset + ".phys") && neighbours.contains(asset + ".cook.json")) return true;
    }
    return false;
}

/// `above` holds the real paths of the folders that are being listed, so that a cycle of links ends.
Result<> walk(const fs::path& folder, std::vector<fs::path>& above, std::set<fs::path>& found) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    const auto leads_back = [&](const fs::path& listed) { return is_below(listed, real); };
    if (std::ranges::any_of(above, leads_back)) return {};

    std::set<std::string> names;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        names.insert(entry->path().filename().string());
    }
    if (error) return fail(fmt::format("{}: cannot be listed: {}", path_text(folder), error.message()));
    above.push_back(real);
    for (const std::string& name : names) {
        if (name.starts_with('.') || is_our_output(name, names)) continue;
        if (fs::is_directory(folder / name, error)) {
            if (Result<> done = walk(folder / name, above, found); !done) return done;
        } else if (formats::is_model_file(name)) {
            found.insert(folder / name);
        }
    }
    above.pop_back();
    return {};
}

}  // namespace

fs::path choose_root(std::span<const fs::path> paths, const fs::path& config) {
    fs::path common;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        const fs::path folder = fs::is_directory(path, ignored) ? path : path.parent_path();
        if (common.empty()) common = folder;
        while (!is_below(folder, common) && common.has_relative_path()) common = common.parent_path();
    }
    const fs::path home = (config.empty() ? find_config(common) : config).parent_path();
    return !home.empty() && is_below(common, home) ? home : common;
}

Result<std::vector<fs::path>> find_sources(std::span<const fs::path> paths, const ProjectDef& def) {
    Result<Project> project = Project::open(def);
    if (!project) return fail(project.error());
    std::set<fs::path> found;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        if (!fs::exists(fs::symlink_status(path, ignored)))
            return fail(path_text(path) + ": there is no such file or folder");
        if (!is_below(path, def.root))
            return fail(fmt::format("{} is not below the root, {}", path_text(path), path_text(def.root)));
        if (std::vector<fs::path> above; fs::is_directory(path, ignored)) {
            if (const Result<> done = walk(path, above, found); !done) return fail(done.error());
        } else if (formats::is_model_file(path_text(path))) {
            // Other files are passed over, as `art/*` also names textures and buffers.
            found.insert(path);
        }
    }
    std::vector<fs::path> sources;
    for (const fs::path& source : found) {
        const Result<bool> included = project->includes(source);
        if (!included) return fail(included.error());
        if (*included) sources.push_back(source);
    }
    return sources;
}

}  // namespace pipelines
