#include "tools/github.h"

#include "formats/text/files.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <random>

namespace tools {
namespace {

/// No file can have been named after it.
const std::string& resume_token() {
    static const std::string kToken = [] {
        std::random_device random;
        return fmt::format("physcook-{:08x}{:08x}{:08x}", random(), random(), random());
    }();
    return kToken;
}

/// The runner reads the standard error too, so the line must not wait in a buffer.
void print_command(const std::string& command) {
    std::puts(command.c_str());
    std::fflush(stdout);
}

void stop_commands() { print_command("::stop-commands::" + resume_token()); }
void resume_commands() { print_command("::" + resume_token() + "::"); }

}  // namespace

PlainGithubLog::PlainGithubLog() { stop_commands(); }
PlainGithubLog::~PlainGithubLog() { resume_commands(); }

void print_annotations(const formats::Digest& digest, const std::filesystem::path& root) {
    const char* workspace = std::getenv("GITHUB_WORKSPACE");
    std::error_code ignored;
    const std::filesystem::path from_top =
        std::filesystem::proximate(root, workspace != nullptr && *workspace != 0 ? workspace : ".", ignored);
    resume_commands();
    fmt::print("{}", formats::write_github_annotations(digest, formats::path_text(from_top)));
    stop_commands();
}

}  // namespace tools
