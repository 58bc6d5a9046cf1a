#include "pipelines/batch/outputs.h"

#include "formats/cooked/phys_file.h"
#include "formats/report/documents.h"
#include "formats/report/page.h"
#include "formats/report/report_json.h"
#include "formats/text/files.h"
#include "pipelines/validate/rules.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <ranges>

namespace pipelines {

namespace fs = std::filesystem;
using formats::Json;
using formats::json_vector;
using formats::vector_json;
using physcore::fail;
using physcore::Result;

namespace {

/// File systems allow 255 bytes, of which the longest suffix takes 20.
constexpr std::size_t kMaxNameBytes = 230;

Json opening_json(const NamedOpening& named) {
    const Opening& opening = named.opening;
    return {{"kind", opening.kind == OpeningKind::kPassage ? "passage" : "container"},
            {"node", named.node},
            {"radius", opening.radius},
            {"half_height", opening.half_height},
            {"start", vector_json(opening.start)},
            {"direction", vector_json(opening.direction)},
            {"travel", opening.travel},
            {"required_travel", opening.required_travel},
            {"position", vector_json(opening.position)}};
}

NamedOpening json_opening(const Json& json) {
    return {{.kind = json.at("kind") == "passage" ? OpeningKind::kPassage : OpeningKind::kContainer,
             .radius = json.at("radius"),
             .half_height = json.at("half_height"),
             .start = json_vector(json.at("start")),
             .direction = json_vector(json.at("direction")),
             .travel = json.at("travel"),
             .required_travel = json.at("required_travel"),
             .position = json_vector(json.at("position"))},
            json.at("node")};
}

Result<CookRecord> json_record(const Json& json) {
    try {
        CookRecord record{.settings = json.at("settings"),
                          .source_path = json.at("source_path"),
                          .side_file_root = json.at("side_file_root")};
        for (const Json& opening : json.at("openings")) record.openings.push_back(json_opening(opening));
        return formats::read_asset_json(json.at("report")).map([&](const formats::AssetReport& report) {
            record.report = report;
            return record;
        });
    } catch (const Json::exception& error) {
        return fail(fmt::format("it is not as physcook writes it: {}", error.what()));
    }
}

template <class T>
Result<T> naming(const fs::path& file, Result<T> result) {
    if (!result) return fail(formats::path_text(file) + ": " + result.error().message);
    return result;
}

}  // namespace

std::string output_stem(const formats::AssetReport& asset) {
    std::string stem = asset.file;
    for (const char letter : asset.source.substr(asset.file.size())) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool unsafe = byte < 0x20 || std::string_view(R"(/\:*?"<>|%)").find(letter) != std::string_view::npos;
        stem += unsafe ? fmt::format("%{:02X}", byte) : std::string(1, letter);
    }
    const std::size_t start = stem.rfind('/') + 1;
    if (stem.size() - start > kMaxNameBytes) {
        std::size_t end = start + kMaxNameBytes - 17;
        while ((stem[end] & 0xC0) == 0x80) --end;  // Not within a character.
        stem = fmt::format("{}~{:016x}", stem.substr(0, end), formats::content_hash(asset.source));
    }
    return "assets/" + stem;
}

fs::path record_path(const fs::path& phys) { return fs::path(phys).replace_extension(".cook.json"); }

Result<> write_record(const fs::path& path, const CookRecord& record) {
    Json json = {{"schema", 1},
                 {"source_path", record.source_path},
                 {"side_file_root", record.side_file_root},
                 {"settings", record.settings},
                 {"openings", Json::array()},
                 {"report", formats::asset_json(record.report)}};
    for (const NamedOpening& opening : record.openings) json["openings"].push_back(opening_json(opening));
    return formats::write_file(path, formats::pretty_json(json));
}

Result<CookRecord> read_record(const fs::path& path) {
    return formats::read_file(path).and_then(
        [&](const std::string& bytes) { return naming(path, formats::parse_json(bytes).and_then(json_record)); });
}

fs::path preview_path(const fs::path& phys) { return fs::path(phys).replace_extension(".preview"); }

Result<formats::Preview> load_preview(const fs::path& path) {
    return formats::read_file(path, std::numeric_limits<std::uintmax_t>::max()).and_then([&](const std::string& bytes) {
        return naming(path, formats::read_preview(bytes));
    });
}

Result<> write_export(const fs::path& folder, const formats::Export& exported) {
    for (const formats::ExportFile& file : std::views::reverse(exported.files)) {
        if (Result<> done = formats::write_file(folder / formats::text_path(file.path), file.bytes); !done) return done;
    }
    return {};
}

Result<formats::Report> read_report(const fs::path& folder) {
    const fs::path path = folder / "report.json";
    return formats::read_file(path).and_then(
        [&](const std::string& bytes) { return naming(path, formats::read_report_json(bytes)); });
}

Result<> write_page(const fs::path& folder, const formats::Report& report, int megabytes) {
    return formats::write_report_page(folder, report, rule_table(), std::size_t{1'000'000} * megabytes);
}

Result<> write_reports(const fs::path& folder, const formats::Report& report, formats::Status fail_on,
                       int page_megabytes) {
    return formats::write_file(folder / "report.json", formats::write_report_json(report))
        .and_then([&] { return write_page(folder, report, page_megabytes); })
        .and_then([&] { return formats::write_file(folder / "junit.xml", formats::write_junit(report, fail_on)); })
        .and_then(
            [&] { return formats::write_file(folder / "report.sarif", formats::write_sarif(report, rule_table())); });
}

}  // namespace pipelines
