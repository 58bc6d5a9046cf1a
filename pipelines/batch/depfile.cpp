#include "pipelines/batch/depfile.h"

#include "formats/import/side_files.h"
#include "formats/text/files.h"
#include "pipelines/batch/project.h"

namespace pipelines {

namespace fs = std::filesystem;

namespace {

/// Make and Ninja disagree on how to escape these, or have no way.
constexpr std::string_view kUnspeakable = "\n\r\t\\;=%|*?[]<>^`\"'&";

std::string make_word(std::string_view name) {
    std::string word;
    for (const char letter : name) {
        if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
        if (letter == '$') word += '$';
        word += letter;
    }
    return word;
}

}  // namespace

std::string depfile_text(const DepfileDef& def) {
    const fs::path real_root = formats::resolved_path(def.root);
    std::set<std::string> words;
    for (const std::string& input : def.inputs) {
        fs::path path = formats::text_path(input);
        std::error_code ignored;
        if (!fs::exists(path, ignored)) {
            while (path.has_relative_path() && !fs::is_directory(path, ignored)) path = path.parent_path();
            if (!is_below(path, def.root) && !is_below(path, real_root)) continue;
        }
        // Every run changes these.
        const bool is_ours =
            path == def.output || path == def.output / "report_files" || is_below(path, def.output / "assets");
        if (is_ours && fs::is_directory(path, ignored)) continue;
        std::string name = formats::exact_text(path);
        // A name that no file has is always out of date: the rule then runs each time, and the cache keeps that cheap.
        if (name.find_first_of(kUnspeakable) != std::string::npos) name = "physcook-always-runs";
        words.insert(make_word(name));
    }
    std::string text = make_word(def.target) + ":";
    for (const std::string& word : words) text.append(" \\\n  ").append(word);
    text += "\n";
    for (const std::string& word : words) text.append("\n").append(word).append(":\n");
    return text;
}

}  // namespace pipelines
