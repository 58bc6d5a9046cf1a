#include "formats/report/documents.h"
#include "formats/text/encoding.h"
#include "formats/text/quantity.h"

#include <fmt/core.h>

#include <algorithm>

namespace formats {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>physcook report</title>
<style>
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b1f24; --soft: #59636e; --line: #d8dde3;
  --pass: #0b62b8; --warn: #8f5a00; --fail: #b3202c; }
@media (prefers-color-scheme: dark) { :root { --page: #14171b; --card: #1d2127; --ink: #e6e9ed; --soft: #9aa4b0;
  --line: #343b44; --pass: #6cb4ff; --warn: #f0b54a; --fail: #ff8088; } }
body { font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--ink); max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0; } p { margin: .35rem 0; } a { color: var(--pass); } summary { cursor: pointer; }
code { font: .88em ui-monospace, monospace; } .soft, th { color: var(--soft); font-weight: normal; }
.asset { background: var(--card); border: 1px solid var(--line); border-radius: 8px; margin: .5rem 0; padding: .55rem 1rem; }
.asset > summary .soft { float: right; }
.tag { color: var(--tone, var(--soft)); border: 1px solid; border-radius: 1em; padding: 0 .6em; font-size: .82em;
  white-space: nowrap; }
.pass { --tone: var(--pass); } .warn, .warning { --tone: var(--warn); } .fail, .error { --tone: var(--fail); }
.skipped { border-style: dashed; }
.finding { border-left: 3px solid var(--tone, var(--line)); padding-left: .8rem; margin: .8rem 0; }
th { text-align: left; padding-right: 1.5rem; vertical-align: top; }
</style>
)";

std::string escape(std::string_view text) {
    std::string html;
    for (const char letter : printable(text)) {
        const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
        html += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    }
    return html;
}

std::string tag(std::string_view tone, std::string_view text) {
    return fmt::format(R"(<span class="tag {}">{}</span>)", tone, escape(text));
}

std::string value_text(std::int64_t count) { return std::to_string(count); }
std::string value_text(double number) { return number_text(number); }
std::string value_text(physcore::DVec3 v) {
    // Rounding noise beside the largest component would only distract.
    const auto part = [&](double value) { return number_text(std::abs(value) < 1e-6 * length(v) ? 0 : value); };
    return fmt::format("({}, {}, {})", part(v.x), part(v.y), part(v.z));
}
std::string value_text(const physcore::DMat3& m) {
    return value_text(m.x) + " " + value_text(m.y) + " " + value_text(m.z);
}

std::string finding_html(const Finding& finding) {
    std::string place = finding.node.empty() ? "" : fmt::format(" on <b>{}</b>", escape(finding.node));
    if (finding.position) place += fmt::format(" at {} m", value_text(*finding.position));
    const std::string setting = finding.setting.empty() ? "" : fmt::format(" <code>{}</code>", escape(finding.setting));
    return fmt::format(R"(<div class="finding {0}"><p>{1} <code>{2}</code><span class="soft">{3}</span></p>)"
                       R"(<p>{4}</p><p class="soft">{5}{6}</p></div>)"
                       "\n",
                       to_string(finding.severity), tag(to_string(finding.severity), to_string(finding.severity)),
                       escape(finding.rule), place, escape(finding.message), escape(finding.fix), setting);
}

std::string details_html(const AssetReport& asset) {
    std::string html;
    const auto add_row = [&](std::string_view name, const std::string& cell) {
        html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escape(name), cell);
    };
    const auto link = [](const std::string& path) {
        return fmt::format(R"(<a href="./{}">{}</a>)", percent_encode(path), escape(path));
    };
    add_row("kind", escape(asset.kind + (asset.kind_reason.empty() ? "" : ": " + asset.kind_reason)));
    for (const Metric& metric : asset.metrics) {
        add_row(metric.name, std::visit([](const auto& value) { return value_text(value); }, metric.value));
    }
    if (!asset.cooked.empty()) add_row("cooked", link(asset.cooked));
    for (const ExportedFiles& entry : asset.exports) {
        if (!entry.files.empty()) add_row(entry.target, link(entry.files[0]));
    }
    return "<details><summary>Measurements and files</summary><table>\n" + html + "</table></details>\n";
}

std::string asset_html(const AssetReport& asset) {
    const std::string_view status = to_string(asset.status());
    std::string html =
        fmt::format(R"(<details class="asset"{}><summary>{} <b>{}</b> <span class="soft">{}</span></summary>)"
                    "\n",
                    asset.status() > Status::kPass ? " open" : "", tag(status, status), escape(asset.source),
                    escape(facts_text(asset)));
    std::string notes;
    for (const Finding& finding : asset.findings)
        (finding.severity == Severity::kInfo ? notes : html) += finding_html(finding);
    html += "<p>";
    for (const Check& check : asset.checks) {
        html += tag(to_string(check.status), fmt::format("{}: {}", check.id, to_string(check.status))) + " ";
    }
    html += "</p>\n";
    for (const Check& check : asset.checks) {
        if (check.reason.empty()) continue;
        html += fmt::format("<p class=\"soft\">Skipped {}: {}</p>\n", escape(check.id), escape(check.reason));
    }
    if (!notes.empty()) {
        html += fmt::format("<details><summary>Repairs and notes ({})</summary>\n{}</details>\n",
                            std::ranges::count(asset.findings, Severity::kInfo, &Finding::severity), notes);
    }
    return html + details_html(asset) + "</details>\n";
}

}  // namespace

std::string write_report_html(const Report& report) {
    std::string html =
        fmt::format("{}<h1>physcook report</h1>\n<p class=\"soft\">{}</p>\n", kHead, totals_text(report));
    for (const AssetReport* asset : report.worst_first()) html += asset_html(*asset);
    return html + "</html>\n";
}

}  // namespace formats
