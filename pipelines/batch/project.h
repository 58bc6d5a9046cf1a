#pragma once

#include "pipelines/cook/source_settings.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pipelines {

/// What the command line says about a project. Paths are absolute.
struct ProjectDef {
    std::filesystem::path root;

    /// Empty to use the physcook.json nearest above each source.
    std::filesystem::path config;

    /// Each is KEY=VALUE.
    std::vector<std::string> assignments;
};

/// Absolute, without dots or a final slash. Links are kept, so that a linked folder stays below the root.
[[nodiscard]] std::filesystem::path absolute_path(const std::filesystem::path& path);

[[nodiscard]] bool is_below(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The physcook.json in `folder` or nearest above it; empty when there is none.
[[nodiscard]] std::filesystem::path find_config(std::filesystem::path folder);

/// Finds the settings for source files, reading each physcook.json once.
class Project {
public:
    /// Fails when an assignment is wrong.
    [[nodiscard]] static physcore::Result<Project> open(ProjectDef def);

    /// From physcook.json and the command line. An error here is the whole run's.
    [[nodiscard]] physcore::Result<OuterSettings> settings_for(const std::filesystem::path& source);

    /// Whether `include` and `exclude` let the file in. Their globs start at the settings file's folder, or else the
    /// root.
    [[nodiscard]] physcore::Result<bool> includes(const std::filesystem::path& source);

    [[nodiscard]] const ProjectDef& def() const { return def_; }
    [[nodiscard]] const std::vector<formats::SettingsLayer>& assignments() const { return assignments_; }

private:
    Project() = default;

    const std::filesystem::path& config_for(const std::filesystem::path& source);
    [[nodiscard]] std::string glob_subject(const std::filesystem::path& source);

    ProjectDef def_;
    std::vector<formats::SettingsLayer> assignments_;
    std::map<std::filesystem::path, std::filesystem::path> config_of_folder_;
    std::map<std::filesystem::path, formats::SettingsLayer> configs_;
};

/// Adds `<source>.physcook.json`, if there is one. An error here is only this source's.
[[nodiscard]] physcore::Result<> add_sidecar(const std::filesystem::path& source, OuterSettings& settings);

}  // namespace pipelines
