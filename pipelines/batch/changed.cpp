#include "pipelines/batch/changed.h"

#include "formats/import/import.h"
#include "formats/import/side_files.h"
#include "formats/text/encoding.h"
#include "formats/text/files.h"
#include "pipelines/batch/cache/keys.h"
#include "pipelines/batch/source_plan.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <set>

namespace pipelines {

namespace fs = std::filesystem;

namespace {

/// Git puts a name in quotes, with C's escapes, when it holds more than plain ASCII.
std::string without_git_quotes(std::string_view line) {
    if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"')) return std::string(line);
    line = line.substr(1, line.size() - 2);
    std::string name;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] != '\\' || at + 1 == line.size()) {
            name += line[at];
            continue;
        }
        ++at;
        const std::string_view digits = line.substr(at, 3);
        unsigned byte = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr == digits.data() + 3) {
            name += static_cast<char>(byte);
            at += 2;
        } else {
            const std::size_t control = std::string_view("abtnvfr").find(line[at]);
            name += control == std::string_view::npos ? line[at] : static_cast<char>('\a' + control);
        }
    }
    return name;
}

/// Errs on the side of a match: letter case is ignored, as it is for side files, and so is the way through links.
class ChangedFiles {
public:
    ChangedFiles(const std::vector<std::string>& names, const fs::path& root) {
        const fs::path real_root = formats::resolved_path(root);
        for (std::string name : names) {
            add(name, root, real_root);
            if (name.find('\\') == std::string::npos) continue;
            std::ranges::replace(name, '\\', '/');
            add(name, root, real_root);
        }
    }

    [[nodiscard]] bool has_any_of(const std::vector<fs::path>& paths) const {
        return std::ranges::any_of(paths, [&](const fs::path& path) { return all_.contains(folded(path)); });
    }

    /// Whether any but a model or its settings changed below the folder.
    [[nodiscard]] bool has_side_file_below(const fs::path& folder) const {
        const std::string prefix = folded(formats::resolved_path(folder) / "");
        const auto next = side_files_.lower_bound(prefix);
        return next != side_files_.end() && next->starts_with(prefix);
    }

    [[nodiscard]] bool has_model() const { return has_model_; }

private:
    static std::string folded(const fs::path& path) { return formats::to_lower(formats::exact_text(path)); }

    void add(const std::string& name, const fs::path& root, const fs::path& real_root) {
        const bool is_model =
            formats::is_model_file(name) || name.ends_with("physcook.json") || name.ends_with(".phys");
        has_model_ = has_model_ || is_model;
        const fs::path given = formats::text_path(name);
        for (const fs::path& path : {absolute_path(given), absolute_path(root / given)}) {
            const fs::path real = formats::resolved_path(path.parent_path()) / path.filename();
            all_.insert({folded(path), folded(real), folded(absolute_path(root / real.lexically_relative(real_root)))});
            // Any name can be read as lying below the root, which alone is no reason to import every source.
            std::error_code ignored;
            if (!is_model && (path == absolute_path(given) || fs::exists(path.parent_path(), ignored)))
                side_files_.insert(folded(real));
        }
    }

    std::set<std::string> all_;
    std::set<std::string> side_files_;
    bool has_model_ = false;
};

/// Only a layout or a route reads another model. A route that is set in a file's extras stands there as text.
bool may_read_models(const SourcePlan& plan) {
    if (formats::is_layout_file(formats::path_text(plan.file))) return true;
    if (settings_text(plan.outer).find("vehicle.route.") != std::string::npos) return true;
    return formats::read_file(plan.file).value_or("").find("route") != std::string::npos;
}

}  // namespace

std::vector<std::string> parse_file_list(std::string_view bytes) {
    // PowerShell writes UTF-16, whose zero bytes part nothing.
    const bool has_mark =
        bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xEF\xBB\xBF");
    const std::string text = has_mark ? formats::decode_text(bytes) : std::string(bytes);
    const bool by_zeros = text.find('\0') != std::string::npos;
    const std::string_view breaks = by_zeros ? std::string_view("\0", 1) : "\r\n";
    std::vector<std::string> names;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of(breaks, begin), text.size());
        const std::string_view line = std::string_view(text).substr(begin, end - begin);
        if (!line.empty()) names.push_back(by_zeros ? std::string(line) : without_git_quotes(line));
    }
    return names;
}

void keep_affected(std::vector<std::string>& sources, const std::vector<std::string>& changed, const Job& pattern,
                   const BatchDef& def) {
    const ChangedFiles files(changed, pattern.project.root);
    Project project = Project::open(pattern.project).value();
    std::set<fs::path> affected;
    std::vector<const std::string*> doubtful;
    for (const std::string& source : sources) {
        const fs::path file = pattern.project.root / formats::text_path(source);
        std::vector<fs::path> own = {formats::resolved_path(file)};
        add_own_inputs(file, pattern.project, own);
        if (files.has_any_of(own)) {
            affected.insert(file);
        } else if (const physcore::Result<SourcePlan> plan = plan_source(project, file)) {
            if (files.has_side_file_below(plan->side_file_root) || (files.has_model() && may_read_models(*plan)))
                doubtful.push_back(&source);
        }
    }
    Job scan = pattern;
    scan.task = Task::kScan;
    std::mutex mutex;
    run_batch(
        doubtful.size(), [&](std::size_t index) { return job_for_source(scan, *doubtful[index]); },
        {.worker_command = def.worker_command, .parallel = def.parallel, .lists_inputs = true},
        [&](const Job& job, JobOutcome& outcome) {
            if (!files.has_any_of(outcome.inputs)) return;
            const std::scoped_lock lock(mutex);
            affected.insert(job.input);
        });
    std::erase_if(sources, [&](const std::string& source) {
        return !affected.contains(pattern.project.root / formats::text_path(source));
    });
}

}  // namespace pipelines
