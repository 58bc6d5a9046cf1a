#pragma once

#include "formats/report/report.h"

#include <span>
#include <string>

namespace tools {

/// A bar on a terminal, and a plain line per asset anywhere else.
class Progress {
public:
    Progress(std::size_t job_count, bool quiet);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void job_done(std::span<const formats::AssetReport> assets);

private:
    void draw_bar() const;

    std::size_t job_count_;
    std::size_t done_ = 0;
    std::size_t troubled_ = 0;
    bool quiet_;

    /// 0 when there is no bar.
    int width_ = 0;
};

/// The findings of the assets whose status is `least` or worse, the worst last, where the eye lands.
void print_findings(const formats::Report& report, formats::Status least);

/// A line for each reason why checks were skipped, with the first assets that it holds for.
void print_skips(const formats::Report& report);

/// Breaks at spaces to fit a terminal, and indents every line.
[[nodiscard]] std::string wrap(std::string_view text, std::size_t indent);

}  // namespace tools
