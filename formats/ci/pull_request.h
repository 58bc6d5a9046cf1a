#pragma once

#include "formats/report/spool.h"

#include <string>
#include <vector>

/// A report for the page of a pull request. It shows only the findings that count, and users' text stays text.
namespace formats {

struct Digest {
    ReportTotals totals;

    /// Whether the run fails.
    bool failed = false;

    /// How many assets have a finding that counts, and the first of them, worst first.
    std::size_t troubled = 0;
    std::vector<AssetReport> worst;
};

[[nodiscard]] Digest make_digest(const ReportSpool& report, Status fail_on);

/// GitHub Flavored Markdown, short enough for a comment.
[[nodiscard]] std::string write_markdown_summary(const Digest& digest);

/// Workflow commands for GitHub Actions, a line each. `root` leads from the repository's top to the assets' root.
[[nodiscard]] std::string write_github_annotations(const Digest& digest, std::string_view root);

}  // namespace formats
