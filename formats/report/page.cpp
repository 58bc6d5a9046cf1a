#include "formats/report/page.h"

#include "formats/cooked/phys_file.h"
#include "formats/report/report_json.h"
#include "formats/text/files.h"
#include "formats/view/view_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace formats {

namespace fs = std::filesystem;
using physcore::Result;

namespace {

constexpr std::string_view kSideFolder = "report_files";

/// The policy lets the page load its side files and nothing else.
constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'self' file:; img-src data: 'self' file:">
<title>physcook report</title><link rel="icon" href="data:,">
<style>{}</style></head><body>
<p id="no-script">{}. To see them, this page needs JavaScript. If a server blocks that, save the page and open it from disk.</p>
<script type="application/json" id="report">{}</script>
{}<script>{}</script></body></html>
)";

/// What an asset's references to its thumbnail and its model add to the text, at most.
constexpr std::size_t kReferenceBytes = 140;

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t k = 0; k < count; ++k)
            group |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + k])} << (16 - 8 * k);
        for (std::size_t k = 0; k <= count; ++k) text[at / 3 * 4 + k] = kDigits[group >> (18 - 6 * k) & 63];
    }
    return text;
}

/// With no `<`, nothing in it can end its element or begin a comment.
std::string json_for_script(const Json& json) {
    std::string text;
    for (const char letter : compact_json(json)) {
        if (letter == '<') {
            text += "\\u003c";
        } else {
            text += letter;
        }
    }
    return text;
}

/// Puts data into the page while there is room, and else into side files. Each is named by its hash, so that equal
/// data is kept once, and a browser's cache never serves an old file.
class PageStore {
public:
    PageStore(fs::path folder, std::size_t room) : folder_(std::move(folder)), room_(room) {}

    /// `reserve` is room to be left for other data.
    Result<Json> add(std::string_view bytes, bool is_image, std::size_t reserve = 0) {
        const std::string name = fmt::format("{:016x}", content_hash(bytes));
        const std::string text = base64(bytes);
        if (!embedded_.contains(name)) {
            const std::string element = fmt::format("<script type=\"text/plain\" id=\"{}\">{}</script>\n", name, text);
            if (elements_.size() + element.size() + reserve <= room_) {
                elements_ += element;
                embedded_.insert(name);
            }
        }
        if (embedded_.contains(name)) return Json{{"element", name}};

        // From disk a page may not fetch a file, but it may run one.
        const std::string file = name + (is_image ? ".webp" : ".js");
        side_files_.insert(file);
        return write_file(folder_ / kSideFolder / file,
                          is_image ? std::string(bytes) : "document.currentScript.dataset.model = \"" + text + "\";\n")
            .map([&] { return Json{{"file", fmt::format("{}/{}", kSideFolder, file)}}; });
    }

    [[nodiscard]] const std::string& elements() const { return elements_; }

    /// Only files named as ours are.
    void remove_stale_files() const {
        std::error_code error;
        std::vector<fs::path> stale;
        for (fs::directory_iterator entry(folder_ / kSideFolder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            const std::string name = path_text(entry->path().filename());
            const bool is_ours = name.find_first_not_of("0123456789abcdef") == 16 &&
                                 (name.substr(16) == ".js" || name.substr(16) == ".webp");
            if (is_ours && !side_files_.contains(name)) stale.push_back(entry->path());
        }
        for (const fs::path& path : stale) fs::remove(path, error);
        if (!stale.empty() && side_files_.empty()) fs::remove(folder_ / kSideFolder, error);
    }

private:
    fs::path folder_;
    std::size_t room_;
    std::string elements_;
    std::set<std::string> embedded_;
    std::set<std::string> side_files_;
};

/// Of assets with one status, those with more errors come first, then those with more warnings, then any with a check
/// that did not run.
std::vector<const AssetReport*> ranked(const Report& report) {
    std::vector<const AssetReport*> assets = report.worst_first();
    std::ranges::stable_sort(assets, std::greater{}, [](const AssetReport* asset) {
        const auto count = [&](Severity severity) {
            return std::ranges::count(asset->findings, severity, &Finding::severity);
        };
        return std::tuple(asset->status(), count(Severity::kError), count(Severity::kWarning),
                          std::ranges::count(asset->checks, Status::kSkipped, &Check::status) > 0);
    });
    return assets;
}

Result<View> load_view(const fs::path& folder, const AssetReport& asset) {
    const Result<std::string> bytes = read_file(folder / text_path(asset.view));
    return bytes ? read_view(*bytes) : physcore::fail("the file cannot be read");
}

}  // namespace

Result<> write_report_page(const fs::path& folder, const Report& report, std::span<const Rule> rules,
                           std::size_t most_bytes) {
    const std::vector<const AssetReport*> assets = ranked(report);
    Json json = {{"version", PHYSCOOK_VERSION}, {"rules", Json::object()}, {"assets", Json::array()}};
    for (const Rule& rule : rules)
        json["rules"][std::string(rule.id)] = {{"title", rule.title}, {"meaning", rule.meaning}};
    Json& entries = json["assets"];
    for (const AssetReport* asset : assets) {
        Json& entry = entries.emplace_back(asset_json(*asset));
        entry["facts"] = facts_text(*asset);
        for (const char* unused : {"cached", "replays", "view"}) entry.erase(unused);
    }
    const auto page = [&](std::string_view elements) {
        return fmt::format(kPage, viewer_style(), totals_text(report), json_for_script(json), elements,
                           viewer_script());
    };
    const std::size_t room = most_bytes - std::min(most_bytes, page("").size() + kReferenceBytes * assets.size());
    PageStore store(folder, room);

    // Thumbnails come first, and leave half the room for the worst assets' models. One view is in memory at a time.
    for (const bool thumbnails : {true, false}) {
        for (std::size_t index = 0; index < assets.size(); ++index) {
            if (assets[index]->view.empty()) continue;
            const Result<View> view = load_view(folder, *assets[index]);
            if (!view) entries[index]["trouble"] = "Its .view file was not at hand: " + view.error().message + ".";
            if (!view || (thumbnails && view->thumbnail.empty())) continue;
            const Result<Json> stored =
                thumbnails ? store.add(view->thumbnail, true, room / 2) : store.add(view->model, false);
            if (!stored) return physcore::fail(stored.error());
            entries[index][thumbnails ? "thumbnail" : "model"] = *stored;
        }
    }
    return write_file(folder / "report.html", page(store.elements())).map([&] { store.remove_stale_files(); });
}

}  // namespace formats
