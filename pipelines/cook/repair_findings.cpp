#include "formats/text/quantity.h"
#include "pipelines/cook/findings.h"
#include "pipelines/validate/rules.h"

#include <fmt/format.h>

namespace pipelines {
namespace {

struct RepairWords {
    std::string_view rule;
    std::string_view noun;

    /// Takes the count, and the thickness of a sheet.
    std::string_view sentence;
};

RepairWords words_for(RepairKind kind) {
    switch (kind) {
        case RepairKind::kDegenerate:
            return {"mesh.degenerate", "triangle", "Left out {0} without area."};
        case RepairKind::kDoubled:
            return {"mesh.degenerate", "doubled triangle", "Left out {0}."};
        case RepairKind::kCracked:
            return {"mesh.open", "point", "Welded cracks at {0}."};
        case RepairKind::kNonManifold:
            return {"mesh.non-manifold", "edge", "Took the surface apart at {0} with more than two faces."};
        case RepairKind::kInverted:
            return {"mesh.inverted", "triangle", "Turned {0} to face outward."};
        case RepairKind::kOpen:
            return {"mesh.open", "hole", "Capped {0}."};
        case RepairKind::kSheet:
            return {"mesh.open", "sheet", "Gave {0} a thickness of {1}."};
        case RepairKind::kOverlapping:
            break;
    }
    return {"mesh.overlapping", "part", "Found overlaps in {0}, and counted that space once."};
}

}  // namespace

Findings describe_repairs(const Workpiece& work) {
    Findings findings;
    for (const Repair& repair : work.solid->repairs) {
        const RepairWords words = words_for(repair.kind);
        findings.push_back(raise({.rule = std::string(words.rule),
                                  .message = fmt::format(fmt::runtime(words.sentence),
                                                         formats::count_text(repair.count, std::string(words.noun)),
                                                         formats::length_text(work.solid->sheet_thickness)),
                                  .node = work.art.surfaces[repair.tag].node_name,
                                  .position = repair.position + work.asset.origin,
                                  .measured = repair.count,
                                  .limit = 0,
                                  .unit = std::string(words.noun) + "s"}));
    }
    return findings;
}

}  // namespace pipelines
