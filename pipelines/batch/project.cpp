#include "pipelines/batch/project.h"

#include "formats/text/files.h"
#include "formats/text/matching.h"
#include "pipelines/batch/gates/judge.h"

#include <algorithm>

namespace pipelines {

namespace fs = std::filesystem;
using formats::SettingsLayer;
using physcore::fail;
using physcore::Result;

namespace {

constexpr std::uintmax_t kMaxSettingsBytes = 4 << 20;

Result<SettingsLayer> with_gates_checked(Result<SettingsLayer> layer, const std::string& origin) {
    if (const Result<> known = layer ? check_gates(*layer) : Result<>{}; !known)
        return fail(origin + ": " + known.error().message);
    return layer;
}

Result<SettingsLayer> read_settings(const fs::path& file, const fs::path& shown_as) {
    return formats::read_file(file, kMaxSettingsBytes).and_then([&](const std::string& bytes) {
        const std::string origin = formats::path_text(shown_as);
        return with_gates_checked(formats::parse_settings(bytes, origin), origin);
    });
}

}  // namespace

fs::path absolute_path(const fs::path& path) {
    const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

bool is_below(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path find_config(fs::path folder) {
    for (std::error_code ignored;; folder = folder.parent_path()) {
        if (fs::is_regular_file(folder / "physcook.json", ignored)) return folder / "physcook.json";
        if (!folder.has_relative_path()) return {};
    }
}

Result<Project> Project::open(ProjectDef def) {
    Project project;
    for (const std::string& assignment : def.assignments) {
        Result<SettingsLayer> layer = with_gates_checked(formats::parse_assignment(assignment), "--set");
        if (!layer) return fail(layer.error());
        project.assignments_.push_back(std::move(*layer));
    }
    project.def_ = std::move(def);
    return project;
}

Result<OuterSettings> Project::settings_for(const fs::path& source) {
    OuterSettings settings;
    const std::string subject = glob_subject(source);
    if (const fs::path& config = config_for(source); !config.empty()) {
        if (!configs_.contains(config)) {
            Result<SettingsLayer> layer = read_settings(config, config);
            if (!layer) return fail(layer.error());
            configs_.emplace(config, std::move(*layer));
        }
        formats::add_layers_for(configs_.at(config), subject, settings.project);
    }
    for (const SettingsLayer& layer : assignments_) formats::add_layers_for(layer, subject, settings.overrides);
    return settings;
}

Result<bool> Project::includes(const fs::path& source) {
    return settings_for(source).map([&](const OuterSettings& outer) {
        const formats::Settings settings = outer.resolve();
        const std::string subject = glob_subject(source);
        const auto matches = [&](const std::string& glob) { return formats::matches_path(glob, subject); };
        return (settings.include.empty() || std::ranges::any_of(settings.include, matches)) &&
               std::ranges::none_of(settings.exclude, matches);
    });
}

const fs::path& Project::config_for(const fs::path& source) {
    if (!def_.config.empty()) return def_.config;
    const auto [entry, is_new] = config_of_folder_.try_emplace(source.parent_path());
    if (is_new) entry->second = find_config(entry->first);
    return entry->second;
}

std::string Project::glob_subject(const fs::path& source) {
    const fs::path folder = def_.config.empty() ? config_for(source).parent_path() : fs::path();
    return formats::path_text(source.lexically_relative(folder.empty() ? def_.root : folder));
}

Result<> add_sidecar(const fs::path& source, OuterSettings& settings) {
    const fs::path sidecar = fs::path(source) += ".physcook.json";
    if (std::error_code ignored; !fs::exists(sidecar, ignored)) return {};
    return read_settings(sidecar, sidecar.filename()).map([&](const SettingsLayer& layer) {
        std::vector<SettingsLayer> layers;
        formats::add_layers_for(layer, formats::path_text(source.filename()), layers);
        settings.overrides.insert(settings.overrides.begin(), layers.begin(), layers.end());
    });
}

}  // namespace pipelines
