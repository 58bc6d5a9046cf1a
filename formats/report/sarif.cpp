#include "formats/report/documents.h"
#include "formats/text/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <ostream>

namespace formats {
namespace {

std::string_view level(Severity severity) { return severity == Severity::kInfo ? "note" : to_string(severity); }

/// In SARIF, braces mark placeholders and square brackets mark links.
Json message(std::string_view text) {
    std::string plain;
    for (const char letter : text) {
        if (letter == '{' || letter == '}') plain += letter;
        if (letter == '[' || letter == ']') plain += '\\';
        plain += letter;
    }
    return {{"text", plain}};
}

Json result_json(const AssetReport& asset, const Finding& finding) {
    Json location;
    location["physicalLocation"]["artifactLocation"] = {{"uri", percent_encode(asset.file)}, {"uriBaseId", "ROOT"}};
    if (!finding.node.empty()) location["logicalLocations"].push_back({{"name", finding.node}});
    Json result = {{"ruleId", finding.rule},
                   {"level", level(finding.severity)},
                   {"message", message(finding.message + " " + finding.fix)},
                   {"locations", Json::array({location})},
                   {"properties", {{"asset", asset.source}}}};
    if (!finding.fingerprint.empty()) result["partialFingerprints"] = {{"physcook/v1", finding.fingerprint}};
    if (asset.compared) {
        const bool changed = finding.change == Change::kWorse || finding.change == Change::kBetter;
        result["baselineState"] = finding.change == Change::kNew ? "new" : changed ? "updated" : "unchanged";
    }
    if (finding.waiver && !finding.waiver->expired)
        result["suppressions"].push_back({{"kind", "external"}, {"justification", finding.waiver->reason}});
    return result;
}

}  // namespace

std::string sarif_results(const AssetReport& asset) {
    std::string lines;
    for (const Finding& finding : asset.findings)
        lines.append(lines.empty() ? "" : ",\n").append(compact_json(result_json(asset, finding)));
    return lines;
}

void write_sarif(const ReportSpool& report, std::span<const Rule> rules, std::ostream& file) {
    Json run;
    run["tool"]["driver"] = {{"name", "physcook"}, {"version", PHYSCOOK_VERSION}, {"rules", Json::array()}};
    for (const Rule& rule : rules) {
        run["tool"]["driver"]["rules"].push_back({{"id", rule.id},
                                                  {"shortDescription", message(rule.title)},
                                                  {"fullDescription", message(rule.meaning)},
                                                  {"help", message(rule.fix)},
                                                  {"defaultConfiguration", {{"level", level(rule.severity)}}}});
    }
    file << R"({"version": "2.1.0", "runs": [{"tool": )" << pretty_json(run["tool"]) << R"(, "results": [)";
    const char* separator = "\n";
    for (std::size_t index = 0; index < report.size(); ++index) {
        const std::string results = report.text(index, ReportSpool::Text::kSarif);
        if (!results.empty()) file << std::exchange(separator, ",\n") << results;
    }
    file << "\n]}]}\n";
}

std::string percent_encode(std::string_view path) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    std::string uri;
    for (const char letter : path) {
        const bool plain = kPlain.find(letter) != std::string_view::npos;
        uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return uri;
}

std::string percent_decode(std::string_view encoded) {
    std::string bytes;
    for (std::size_t at = 0; at < encoded.size(); ++at) {
        unsigned byte = static_cast<unsigned char>(encoded[at]);
        if (byte == '%' && at + 2 < encoded.size()) {
            std::from_chars(&encoded[at + 1], &encoded[at + 2] + 1, byte, 16);
            at += 2;
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

}  // namespace formats
