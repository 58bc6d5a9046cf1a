#pragma once

#include "formats/report/spool.h"

#include <mutex>
#include <span>
#include <string>

namespace tools {

/// A bar on a terminal, and a plain line per asset anywhere else, but for those from the cache.
class Progress {
public:
    Progress(std::size_t job_count, bool quiet);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// Any thread may call it.
    void job_done(std::span<const formats::AssetReport> assets);

private:
    void draw_bar() const;

    std::mutex mutex_;
    std::size_t job_count_;
    std::size_t done_ = 0;
    std::size_t troubled_ = 0;
    bool quiet_;

    /// 0 when there is no bar.
    int width_ = 0;
};

/// The findings that count, of the assets whose gate is `least` or worse, the worst last, where the eye lands.
void print_findings(const formats::ReportSpool& report, formats::Status least);

/// A line for each reason why checks were skipped, with the first assets that it holds for.
void print_skips(const formats::ReportSpool& report);

/// Breaks at spaces to fit a terminal, and indents every line.
[[nodiscard]] std::string wrap(std::string_view text, std::size_t indent);

}  // namespace tools
