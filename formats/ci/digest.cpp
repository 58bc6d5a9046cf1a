#include "formats/ci/pull_request.h"

namespace formats {

Digest make_digest(const ReportSpool& report, Status fail_on) {
    // More would not fit either document.
    constexpr std::size_t kMaxAssets = 100;
    const ReportTotals& totals = report.totals();
    Digest digest{totals, totals.own_faults > 0 || totals.gate >= fail_on};
    for (const Status gate : {Status::kError, Status::kFail, Status::kWarn}) {
        for (std::size_t index = 0; index < report.size(); ++index) {
            if (report.row(index).gate == gate && ++digest.troubled <= kMaxAssets)
                digest.worst.push_back(report.at(index));
        }
    }
    return digest;
}

}  // namespace formats
