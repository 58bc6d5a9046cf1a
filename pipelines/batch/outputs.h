#pragma once

#include "formats/export/export.h"
#include "formats/report/report.h"
#include "pipelines/validate/scenario.h"

#include <filesystem>
#include <string>

/// The files of an output folder.
namespace pipelines {

/// `assets/<name>`, to which each output adds its suffix. In a node's name, what a file name cannot hold is escaped.
[[nodiscard]] std::string output_stem(const formats::AssetReport& asset);

/// What cooking leaves in `<name>.cook.json`, for a later `validate` or `export`. Unlike the `.phys`, it names places
/// on this machine.
struct CookRecord {
    formats::AssetReport report;

    /// As `Settings::history`.
    std::vector<std::string> settings;
    std::vector<NamedOpening> openings;
    std::string source_path;
    std::string side_file_root;
};

/// The record that goes with a `.phys`.
[[nodiscard]] std::filesystem::path record_path(const std::filesystem::path& phys);
[[nodiscard]] physcore::Result<> write_record(const std::filesystem::path& path, const CookRecord& record);
[[nodiscard]] physcore::Result<CookRecord> read_record(const std::filesystem::path& path);

/// The same for its preview.
[[nodiscard]] std::filesystem::path preview_path(const std::filesystem::path& phys);
[[nodiscard]] physcore::Result<formats::Preview> load_preview(const std::filesystem::path& path);

/// Writes the main file last, so that it never names side files that are not there.
[[nodiscard]] physcore::Result<> write_export(const std::filesystem::path& folder, const formats::Export& exported);

[[nodiscard]] physcore::Result<formats::Report> read_report(const std::filesystem::path& folder);

/// report.json, report.html, junit.xml and report.sarif.
[[nodiscard]] physcore::Result<> write_reports(const std::filesystem::path& folder, const formats::Report& report,
                                               formats::Status fail_on, int page_megabytes);

/// report.html alone.
[[nodiscard]] physcore::Result<> write_page(const std::filesystem::path& folder, const formats::Report& report,
                                            int megabytes);

}  // namespace pipelines
