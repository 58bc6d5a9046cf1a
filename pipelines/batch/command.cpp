#include "pipelines/batch/command.h"

#include "formats/text/files.h"

#include <algorithm>
#include <cctype>

namespace pipelines {

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char letter) {
        return (letter & 0x80) == 0 &&
               (std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@").find(letter) != std::string_view::npos);
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return quoted + "'";
}

std::string reproducing_command(const Job& job, const formats::AssetReport& asset) {
    std::string command = asset.command;
    if (job.task != Task::kValidate || command.empty()) {
        command = "physcook run " + shell_word(asset.file.starts_with('-') ? "./" + asset.file : asset.file) +
                  " --root . -o out";
    }
    if (!job.project.config.empty())
        command +=
            " --config " + shell_word(formats::path_text(job.project.config.lexically_proximate(job.project.root)));
    for (const std::string& assignment : job.project.assignments) command += " --set " + shell_word(assignment);
    return command;
}

}  // namespace pipelines
