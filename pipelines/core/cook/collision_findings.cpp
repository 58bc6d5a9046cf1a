#include "formats/text/quantity.h"
#include "pipelines/core/cook/cook_collision.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/core/rules.h"

#include <fmt/core.h>

namespace pipelines {

using formats::count_text;
using formats::Finding;
using formats::length_text;
using formats::Severity;

namespace {

/// How far art may stick out at game detail. A share of the diagonal.
constexpr double kMostGameMiss = 0.05;

Finding at(const CookContext& work, const Deviation& deviation, double limit, Finding finding) {
    finding.node = work.art.surfaces[deviation.tag].node_name;
    finding.position = deviation.position + work.asset.origin;
    finding.measured = deviation.distance;
    finding.limit = limit;
    finding.unit = "m";
    return raise(std::move(finding));
}

Finding describe(const HandmadeFault& fault) {
    const std::string amount = length_text(fault.measured);
    switch (fault.kind) {
        case HandmadeFaultKind::kNotConvex:
            return raise(
                {.rule = "collision.not-convex",
                 .message = fmt::format("This collision mesh is concave. Its hull fills a dent {} deep.", amount)});
        case HandmadeFaultKind::kMisshapen:
            return raise({.rule = "collision.not-convex",
                          .message = fmt::format(
                              "This mesh is {} off the shape that its name claims, and was kept as a hull.", amount),
                          .fix = "Rename it to UCX_, or make it a true box, sphere or capsule. If it is art, give it "
                                 "the role solid."});
        case HandmadeFaultKind::kThin:
            return raise({.rule = "collision.thin",
                          .message = fault.measured > 0 ? fmt::format("This collision shape is only {} thick.", amount)
                                                        : "This collision shape is flat, and was thickened."});
        case HandmadeFaultKind::kSplit:
            return raise({.rule = "collision.not-convex",
                          .message = fmt::format(
                              "A body that moves cannot collide as triangles, so this concave mesh became convex "
                              "shapes, within {} of it.",
                              amount),
                          .fix = "Nothing, or make the body static to keep the triangles."},
                         Severity::kInfo);
        case HandmadeFaultKind::kLeftOut:
            break;
    }
    return raise(
        {.rule = "collision.thin",
         .message = "This collider was left out: it has no size, or is an endless plane on a body that moves."});
}

}  // namespace

Findings check_fit(const CookContext& work, const Fit& fit, double limit) {
    if (fit.error() <= limit) return {};
    const bool sticks_out = fit.miss.distance >= fit.excess.distance;
    const Deviation& worst = sticks_out ? fit.miss : fit.excess;
    Finding finding{
        .rule = "collision.fit",
        .message = fmt::format("{} {} {}, where {} is allowed.", sticks_out ? "The art sticks" : "Collision stands",
                               length_text(worst.distance), sticks_out ? "out of the collision" : "out in empty space",
                               length_text(limit))};
    if (work.asset.handmade) {
        finding.message += " The collision is the source's own.";
        if (!sticks_out && fit.miss.distance > limit)
            finding.message += fmt::format(" The art also sticks {} out of it.", length_text(fit.miss.distance));
    } else {
        const bool forced = work.settings.collision.mode != formats::CollisionMode::kAuto;
        finding.fix = forced ? "Use collision.mode auto, or raise collision.tolerance if the gap is meant."
                             : "Raise collision.max_vertices or collision.tolerance, or model the collision by hand.";
        if (forced) finding.setting = R"({"collision.mode":"auto"})";
    }
    return {at(work, worst, limit, finding)};
}

Findings describe_decomposition(const CookContext& work, const Decomposition& result) {
    Findings findings;
    if (has_game_detail(work.settings)) {
        // Filling is what it is for, so only art that is left without collision is a fault.
        findings = check_fit(work, {.miss = result.fit.miss}, kMostGameMiss * work.solid->bounds.diagonal());
    } else if (result.over_budget) {
        const Fit& fit = result.fit;
        findings.push_back(at(
            work, fit.miss.distance >= fit.excess.distance ? fit.miss : fit.excess, result.tolerance,
            {.rule = "collision.budget",
             .message = fmt::format("With {} the collision is up to {} off the art. Coming within {} takes about {}.",
                                    count_text(result.shapes.size(), "shape"), length_text(fit.error()),
                                    length_text(result.tolerance), result.shapes_needed),
             .setting = fmt::format(R"({{"collision.max_hulls":{}}})", std::min(result.shapes_needed, 1024))}));
    } else {
        findings = check_fit(work, result.fit, result.tolerance);
    }
    // A user who also set a tolerance asked for two things, and is told that both could not be had.
    if (asks_for_coarse(work.settings) && !states_tolerance(work.settings)) {
        for (Finding& finding : findings) finding.severity = Severity::kInfo;
    }
    if (!result.thickened.empty()) {
        const Thickened& thinnest = result.thickened.front();
        findings.push_back(
            raise({.rule = "collision.thin",
                   .message = fmt::format("Thickened {} to {}.", count_text(result.thickened.size(), "shape"),
                                          length_text(result.min_thickness)),
                   .node = work.art.surfaces[result.shapes[thinnest.shape].tag].node_name,
                   .position = thinnest.position + work.asset.origin,
                   .measured = thinnest.thickness,
                   .limit = result.min_thickness,
                   .unit = "m",
                   .fix = "Nothing, unless the game needs it thinner: then lower collision.tolerance."},
                  Severity::kInfo));
    }
    return findings;
}

Findings describe_handmade(const CookContext& work) {
    Findings findings;
    for (const HandmadeFault& fault : work.handmade.faults) {
        Finding& finding = findings.emplace_back(describe(fault));
        finding.node = full_node_name(work.scene, work.scene.colliders[fault.collider].node);
        finding.position = fault.position + work.asset.origin;
        finding.measured = fault.measured;
        finding.limit = fault.limit;
        finding.unit = "m";
    }
    return findings;
}

}  // namespace pipelines
