#include "pipelines/batch/discovery.h"

#include "formats/import/import.h"
#include "formats/import/side_files.h"
#include "formats/text/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines {

namespace fs = std::filesystem;
using formats::path_text;
using physcore::fail;
using physcore::Result;

namespace {

/// An export is named `<asset>.<something>` and lies beside `<asset>.phys`, whichever run wrote it.
bool is_our_output(const std::string& name, const std::vector<std::string>& neighbours) {
    const auto has = [&](const std::string& other) { return std::ranges::binary_search(neighbours, other); };
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        const std::string asset = name.substr(0, dot);
        if (has(asset + ".phys") && has(asset + ".cook.json")) return true;
    }
    return false;
}

/// `above` holds the real paths of the folders that are being listed, so that a cycle of links ends.
Result<> walk(const fs::path& folder, const fs::path& root, std::vector<fs::path>& above, Discovery& found) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    const auto leads_back = [&](const fs::path& listed) { return is_below(listed, real); };
    if (std::ranges::any_of(above, leads_back)) return {};

    std::vector<std::string> names;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    if (error) return fail(fmt::format("{}: cannot be listed: {}", path_text(folder), error.message()));
    std::ranges::sort(names);
    found.folders.push_back(formats::exact_text(folder));
    const fs::path from_root = folder == root ? fs::path() : folder.lexically_relative(root);
    above.push_back(real);
    for (const std::string& name : names) {
        if (name.starts_with('.') || is_our_output(name, names)) continue;
        if (fs::is_directory(folder / name, error)) {
            if (Result<> done = walk(folder / name, root, above, found); !done) return done;
        } else if (formats::is_model_file(name)) {
            found.sources.push_back(formats::exact_text(from_root / name));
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

Result<Discovery> find_sources(std::span<const fs::path> paths, const ProjectDef& def) {
    Result<Project> project = Project::open(def);
    if (!project) return fail(project.error());
    Discovery found;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        if (!fs::exists(fs::symlink_status(path, ignored)))
            return fail(path_text(path) + ": there is no such file or folder");
        if (!is_below(path, def.root))
            return fail(fmt::format("{} is not below the root, {}", path_text(path), path_text(def.root)));
        if (std::vector<fs::path> above; fs::is_directory(path, ignored)) {
            if (const Result<> done = walk(path, def.root, above, found); !done) return fail(done.error());
        } else if (formats::is_model_file(path_text(path))) {
            // Other files are passed over, as `art/*` also names textures and buffers.
            found.sources.push_back(formats::exact_text(path.lexically_relative(def.root)));
        }
    }
    std::ranges::sort(found.sources);
    found.sources.erase(std::ranges::unique(found.sources).begin(), found.sources.end());
    for (std::string& source : found.sources) {
        const Result<bool> included = project->includes(def.root / formats::text_path(source));
        if (!included) return fail(included.error());
        if (!*included) source.clear();
    }
    std::erase(found.sources, "");
    return found;
}

}  // namespace pipelines
