#include "formats/settings/table.h"
#include "formats/text/quantity.h"
#include "physcore/mesh/triangle_mesh.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/core/cook/size_check.h"
#include "pipelines/core/cook/up_axis.h"
#include "pipelines/core/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines {

using formats::Finding;
using physcore::Motion;

namespace {

/// A step's way to say that the asset cannot be cooked, through no fault of ours.
using Refusal = std::optional<Finding>;

void choose_colliders(CookContext& work, const NodeGroup& group, Findings& findings) {
    std::size_t triggers = 0;
    for (std::uint32_t index = 0; index < work.scene.colliders.size(); ++index) {
        const formats::SceneCollider& collider = work.scene.colliders[index];
        if (!std::ranges::binary_search(group.nodes, collider.node)) continue;
        if (collider.trigger && !work.kind.traits.stops_nothing) {
            ++triggers;
        } else {
            work.colliders.push_back(index);
        }
    }
    const auto note = [&](const std::string& message) {
        findings.push_back(raise({.rule = "import.ignored", .message = message}));
    };
    // A place says for itself what became of its triggers and bodies.
    const bool is_place = work.kind.traits.is_place;
    if (triggers > 0 && !is_place)
        note(fmt::format("Left out {}, as triggers stop nothing.", formats::count_text(triggers, "trigger")));
    work.asset.handmade = !work.colliders.empty() && (work.settings.collision.mode == formats::CollisionMode::kAuto ||
                                                      work.art.mesh.triangles.empty());
    if (!work.colliders.empty() && !work.asset.handmade) {
        note(fmt::format("Its hand-made collision was not used, because collision.mode is {}.",
                         chosen_word(work.settings, "collision.mode")));
    }
    // So does what follows bones, where each may have a body.
    const bool follows_bones = work.kind.traits.must_move && work.kind.traits.stated_motion == StatedMotion::kIgnored;
    if (const int bodies = authored_body(work.scene, work.colliders).body_count;
        bodies > 1 && !is_place && !follows_bones) {
        note(fmt::format("Its {} bodies were cooked as one. Set split to nodes to keep top-level ones apart.", bodies));
    }
}

void choose_filter(CookContext& work) {
    formats::CookedFilter& filter = work.asset.filter;
    filter.layer = work.settings.body.layer;
    for (const std::uint32_t collider : work.colliders) {
        const int index = work.scene.colliders[collider].filter;
        if (index < 0) continue;
        const formats::SceneCollisionFilter& stated = work.scene.collision_filters[index];
        if (!stated.systems.empty() && !work.settings.stated.contains("body.layer")) filter.layer = stated.systems[0];
        filter.collide_with = stated.collide_with;
        filter.not_collide_with = stated.not_collide_with;
        return;
    }
}

Refusal choose_motion(CookContext& work) {
    using enum formats::BodyMotion;
    const formats::BodyMotion motion = work.settings.body.motion;
    const bool triangles = work.kind.traits.is_place || work.settings.collision.mode == formats::CollisionMode::kMesh;
    if (motion == kDynamic && triangles) {
        return raise({.rule = "import.settings",
                      .message = "body.motion is dynamic, but a level or a collision.mode of mesh collides as "
                                 "triangles, which only a static or kinematic body can.",
                      .fix = "Leave body.motion unset, or choose another kind or collision.mode."});
    }
    auto stated = authored_body(work.scene, work.colliders).motion;
    const StatedMotion use = work.kind.traits.stated_motion;
    if (use == StatedMotion::kIgnored ||
        (use == StatedMotion::kUsedUnlessStatic && stated == formats::AuthoredMotion::kStatic))
        stated.reset();
    const bool kinematic = motion == kAuto ? stated == formats::AuthoredMotion::kKinematic : motion == kKinematic;
    const bool fixed = motion == kAuto ? triangles || stated == formats::AuthoredMotion::kStatic ||
                                             (!stated && work.kind.traits.stands_still)
                                       : motion == kStatic;
    work.asset.motion = kinematic ? Motion::kKinematic : fixed ? Motion::kStatic : Motion::kDynamic;
    return {};
}

/// Where the art is, or else the colliders' nodes, in the scene's frame.
DAabb rough_bounds(const CookContext& work) {
    DAabb bounds = work.art.drawn_bounds;
    if (!bounds.empty()) return bounds;
    for (const std::uint32_t collider : work.colliders)
        bounds.add(work.scene.nodes[work.scene.colliders[collider].node].world.translation);
    return bounds.grown(1);
}

/// Moves everything to the frame that floats will hold it in, and makes the hand-made shapes there.
Refusal localise(CookContext& work) {
    if (work.art.mesh.triangles.empty() && work.colliders.empty()) {
        return raise({.rule = "import.settings",
                      .message = "Nothing in it collides: it has no solid mesh and no collider.",
                      .fix = "Give a node the role solid, or exclude the file."});
    }
    formats::CookedAsset& asset = work.asset;
    const DAabb rough = rough_bounds(work);
    if (const DVec3 center = rough.center() - asset.source.pivot; length(center) > 4 * rough.diagonal())
        asset.origin = center;
    const DVec3 offset = -(asset.source.pivot + asset.origin);
    translate(work.art.mesh, offset);
    if (!work.colliders.empty()) work.authored = authored_body(work.scene, work.colliders, {.translation = offset});
    // A place makes its own shapes, and needs these only when there is no art to give it a size.
    if (asset.handmade && (!work.kind.traits.is_place || work.art.drawn_bounds.empty())) {
        work.handmade = cook_handmade(work.scene, work.colliders,
                                      {{.translation = offset},
                                       asset.motion == Motion::kDynamic,
                                       work.settings.collision.max_vertices,
                                       work.kind.traits.stops_nothing});
    }
    DAabb bounds = work.art.drawn_bounds;
    asset.bounds = {bounds.low - asset.source.pivot, bounds.high - asset.source.pivot};
    if (work.art.mesh.triangles.empty() && !work.kind.traits.is_place) {
        // The collision is all there is to weigh.
        work.art.mesh = surface_of(work.handmade);
        std::vector<ArtSurface> surfaces(work.scene.colliders.size(), work.collider_surface(work.colliders[0]));
        for (const std::uint32_t collider : work.colliders) surfaces[collider] = work.collider_surface(collider);
        work.art.surfaces = std::move(surfaces);
        work.art.drawn_triangles = 0;
    }
    if (bounds.empty()) {
        bounds = bounds_of(surface_of(work.handmade));
        asset.bounds = {bounds.low + asset.origin, bounds.high + asset.origin};
    }
    return {};
}

Refusal check_cookable(const CookContext& work) {
    const double size = work.asset.bounds.diagonal();
    if (size == 0) return raise({.rule = "import.unreadable", .message = "Nothing in it has any size."});
    if (size < kSmallestCookable || size > kLargestCookable) {
        Finding finding = check_size(work.asset, work.kind.traits, work.identity).value();
        finding.severity = formats::Severity::kError;
        finding.message += " Only sizes from 0.1 mm to 1,000 km can be cooked.";
        return finding;
    }
    if (work.art.mesh.triangles.size() > physcore::kMaxMeshTriangles) {
        return raise(
            {.rule = "import.too-large",
             .message = fmt::format("It has {}.", formats::count_text(work.art.mesh.triangles.size(), "triangle")),
             .measured = work.art.mesh.triangles.size(),
             .limit = physcore::kMaxMeshTriangles,
             .unit = "triangles"});
    }
    return {};
}

Refusal find_solid(CookContext& work) {
    physcore::Result<Solid> solid =
        build_solid(work.art.mesh, {.sheet_thickness = work.settings.mass.thickness_m.value_or(0)});
    if (!solid) return raise({.rule = "import.unreadable", .message = formats::sentence(solid.error().message)});
    work.solid = std::move(*solid);
    return {};
}

}  // namespace

bool prepare(CookContext& work, Findings findings) {
    const NodeGroup& group = work.group;
    const Recipe& recipe = work.kind.recipe;
    std::ranges::move(describe_notes(work.scene, group.nodes), std::back_inserter(findings));
    work.art = gather_art(work.scene, group.nodes, work.source_settings);
    work.report.metrics.push_back({"triangles", static_cast<std::int64_t>(work.art.drawn_triangles)});
    choose_colliders(work, group, findings);
    std::ranges::move(describe_left_out(work), std::back_inserter(findings));
    if (recipe.check_colliders != nullptr) recipe.check_colliders(work, findings);
    choose_filter(work);
    Refusal refusal = choose_motion(work);
    if (!refusal) refusal = localise(work);
    if (!refusal) refusal = check_cookable(work);
    if (!refusal && work.kind.traits.needs_solid) refusal = find_solid(work);
    if (refusal) {
        findings.push_back(*refusal);
        work.report.add_check("import", std::move(findings));
        return false;
    }
    // Colliders that all proved to be nothing leave the art to be fitted.
    if (!work.kind.traits.is_place && work.handmade.shapes.empty() && work.handmade.triangles.triangles.empty())
        work.asset.handmade = false;
    work.report.metrics.push_back({"size_m", work.asset.bounds.size()});
    std::ranges::move(check_placement(work.asset, work.kind.traits), std::back_inserter(findings));
    if (auto lying = check_up_axis(work)) findings.push_back(std::move(*lying));
    std::ranges::move(check_node_settings(work), std::back_inserter(findings));
    if (recipe.check_art != nullptr) recipe.check_art(work, findings);
    const bool has_repairs = work.solid && work.art.drawn_triangles > 0;
    Findings repairs = has_repairs ? describe_repairs(work) : Findings{};
    // A stray part, or the rest of a kit, makes it longer than the thing that it is named for.
    if (std::ranges::count(repairs, "mesh.stray", &Finding::rule) +
            std::ranges::count(findings, "import.kit", &Finding::rule) >
        0)
        work.identity.subject.is_exact = false;
    if (auto doubt = check_size(work.asset, work.kind.traits, work.identity))
        findings.insert(findings.begin(), std::move(*doubt));
    work.report.add_check("import", std::move(findings));
    if (has_repairs) work.report.add_check("mesh", std::move(repairs));
    return true;
}

}  // namespace pipelines
