#include "formats/report/documents.h"
#include "formats/text/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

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
    return {{"ruleId", finding.rule},
            {"level", level(finding.severity)},
            {"message", message(finding.message + " " + finding.fix)},
            {"locations", Json::array({location})},
            {"properties", {{"asset", asset.source}}}};
}

}  // namespace

std::string write_sarif(const Report& report, std::span<const Rule> rules) {
    Json run;
    run["tool"]["driver"] = {{"name", "physcook"}, {"version", PHYSCOOK_VERSION}, {"rules", Json::array()}};
    for (const Rule& rule : rules) {
        run["tool"]["driver"]["rules"].push_back({{"id", rule.id},
                                                  {"shortDescription", message(rule.title)},
                                                  {"fullDescription", message(rule.meaning)},
                                                  {"help", message(rule.fix)},
                                                  {"defaultConfiguration", {{"level", level(rule.severity)}}}});
    }
    Json& results = run["results"] = Json::array();
    for (const AssetReport& asset : report.assets) {
        for (const Finding& finding : asset.findings) results.push_back(result_json(asset, finding));
    }
    return pretty_json({{"version", "2.1.0"}, {"runs", Json::array({run})}});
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

}  // namespace formats
