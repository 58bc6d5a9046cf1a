#include "formats/preview/parts.h"
#include "formats/text/quantity.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/level/cook/parts.h"
#include "pipelines/kinds/level/cook/shapes.h"
#include "pipelines/kinds/level/kind.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace pipelines::level {

using formats::Finding;
using physcore::Result;

namespace {

physcore::CharacterDef controller_from(const formats::Settings& settings) {
    return {static_cast<float>(settings.controller.radius), static_cast<float>(settings.controller.height),
            static_cast<float>(settings.controller.step),
            static_cast<float>(physcore::trig::radians(settings.controller.slope)),
            static_cast<float>(settings.controller.jump)};
}

void add_level_metrics(CookContext& work, const formats::CookedLevel& level) {
    std::set<const physcore::ShapeData*> distinct;
    std::int64_t placed = 0;
    std::int64_t stored = 0;
    for (const formats::CookedShape& part : work.asset.shapes) {
        const auto triangles =
            static_cast<std::int64_t>(part.shape.mesh() != nullptr ? part.shape.mesh()->triangle_count() : 0);
        placed += triangles;
        if (distinct.insert(&part.shape.data()).second) stored += triangles;
    }
    work.report.metrics.insert(work.report.metrics.end(),
                               {{"shapes", static_cast<std::int64_t>(work.asset.shapes.size())},
                                {"distinct_shapes", static_cast<std::int64_t>(distinct.size())},
                                {"collision_triangles", placed},
                                {"stored_triangles", stored}});
    if (work.settings.level.simplify_m > 0)
        work.report.metrics.push_back({"simplification_error_m", level.simplification_error});
}

/// A box with its top at `height`, so that the game and the exports get it as they get any kill volume.
Result<formats::KillVolume> kill_volume_below(const formats::CookedAsset& asset, double height) {
    // No leap from the rim carries further than this, plus the depth of the fall. Nothing falls through it in a tick.
    constexpr double kLeap = 100;
    constexpr double kThickness = 20;
    DAabb box = asset.bounds;
    for (const formats::CookedShape& shape : asset.shapes) {
        const physcore::Aabb bounds = shape.shape.bounds(shape.transform);
        box.add({to_double(bounds.low) + asset.origin, to_double(bounds.high) + asset.origin});
    }
    const double bottom = std::min(box.low.y, height) - kThickness;
    box = box.grown(kLeap + std::max(0.0, box.high.y - height));
    box.low.y = bottom;
    box.high.y = height;
    return make_shape(physcore::Box{to_float(box.size() / 2.0)}).map([&](const physcore::Shape& shape) {
        return formats::KillVolume{shape, {to_float(box.center() - asset.origin)}, "level.kill_y"};
    });
}

/// A level is wide and low, and has more floor than wall. One that is so along Z was modelled with Z up.
std::optional<Finding> check_level_up(const CookContext& work) {
    if (work.scene.states_up || work.settings.stated.contains("import.up")) return {};
    DVec3 facing;
    for (const Triangle& triangle : work.art.mesh.triangles)
        facing += abs(area_vector(corners_of(work.art.mesh.positions, triangle)));
    const DVec3 size = work.asset.bounds.size();

    // A wall from a kit is thin along Z too, but no more than a few storeys high.
    const double least_side = std::max(5 * work.settings.controller.height, 2 * size.z);
    if (std::min(size.x, size.y) < least_side || facing.z < 1.5 * std::max(facing.x, facing.y)) return {};
    return raise({.rule = "import.up",
                  .message = fmt::format("It is {} high and {} deep, and most of it faces along Z, so it seems to lie "
                                         "on its side. Its format does not say which way is up.",
                                         formats::length_text(size.y), formats::length_text(size.z)),
                  .setting = R"({"import.up":"z"})"});
}

bool can_move(const formats::Scene& scene, const LevelPart& part) {
    const int body = part.collider ? scene.colliders[*part.collider].body : -1;
    return body >= 0 && scene.bodies[body].motion != formats::AuthoredMotion::kStatic;
}

/// From the vertices, since the box of a turned shape's own box is too large.
DAabb exact_bounds(const formats::CookedShape& shape, std::map<const physcore::ShapeData*, formats::Part>& parts) {
    DAabb bounds;
    if (!shape.shape.has_mesh()) {
        const physcore::Aabb box = shape.shape.bounds(shape.transform);
        return {to_double(box.low), to_double(box.high)};
    }
    const auto [entry, is_new] = parts.try_emplace(&shape.shape.data());
    if (is_new) entry->second = formats::shape_part(shape.shape, {}, formats::Paint::kCollision);
    const physcore::DTransform pose = to_double(shape.transform) * entry->second.pose;
    for (const physcore::Vec3 vertex : entry->second.positions) bounds.add(pose * to_double(vertex));
    return bounds;
}

/// Gives the reason why the level cannot be cooked, if there is one.
std::optional<Finding> make_level_shapes(CookContext& work, const LevelParts& parts, formats::CookedLevel& level) {
    const auto refusal = [&](const LevelPart& part, const physcore::Error& error) {
        return raise({.rule = "import.too-large",
                      .message = formats::sentence("This node's collision cannot be made: " + error.message),
                      .node = full_node_name(work.scene, part.node),
                      .fix = "Check the node's scale and position."});
    };
    LevelShapeMaker maker(work, parts.solid);
    DAabb still;
    std::map<const physcore::ShapeData*, formats::Part> meshes;
    for (std::size_t index = 0; index < parts.solid.size(); ++index) {
        const std::size_t first = work.asset.shapes.size();
        if (const Result<> added = maker.add_solid(index); !added) return refusal(parts.solid[index], added.error());
        level.shape_kinds.resize(work.asset.shapes.size(), parts.solid[index].kind);
        level.shape_art.resize(work.asset.shapes.size(), parts.solid[index].art);
        if (can_move(work.scene, parts.solid[index])) continue;
        for (const formats::CookedShape& shape : std::span(work.asset.shapes).subspan(first))
            still.add(exact_bounds(shape, meshes));
    }
    if (work.asset.shapes.empty()) {
        return raise({.rule = "import.settings",
                      .message = "Nothing in it collides: no solid mesh or collider has any area.",
                      .fix = "Give a node the role solid, or exclude the file."});
    }
    for (const LevelPart& part : parts.kill) {
        const Result<std::vector<formats::CookedShape>> shapes = maker.make_kill_volume(part);
        if (!shapes) return refusal(part, shapes.error());
        // So that exports do not show its mesh as art.
        if (work.scene.nodes[part.node].role == formats::NodeRole::kKill)
            work.asset.source.proxies.push_back(part.node);
        for (const formats::CookedShape& shape : *shapes)
            level.kill_volumes.push_back({shape.shape, shape.transform, full_node_name(work.scene, part.node)});
    }
    level.simplification_error = maker.error();
    if (!still.empty())
        work.report.metrics.push_back(
            {"collision_bounds_m", DAabb{still.low + work.asset.origin, still.high + work.asset.origin}});
    return {};
}

}  // namespace

Result<> cook_level(CookContext& work) {
    const auto refuse = [&](Finding finding) { return work.refuse("collision", {std::move(finding)}); };
    formats::CookedLevel level{.controller = controller_from(work.settings)};
    if (const auto controller = physcore::CharacterController::create(level.controller); !controller) {
        const formats::Settings& settings = work.settings;
        return refuse(raise(
            {.rule = "import.settings",
             .message = fmt::format(
                 "With a controller.radius of {:g}, a controller.height of {:g} and a controller.step of {:g}, {}.",
                 settings.controller.radius, settings.controller.height, settings.controller.step,
                 controller.error().message)}));
    }
    const std::optional<Finding> on_its_side = check_level_up(work);

    // Each node gets a shape of its own, so the art as one mesh is not needed.
    work.art.mesh = {};
    work.handmade = {};
    LevelParts parts = choose_level_parts(work);
    if (std::optional<Finding> refusal = make_level_shapes(work, parts, level)) return refuse(std::move(*refusal));
    find_level_places(work.scene, work.group, work.settings, work.asset.source.pivot, level);
    if (work.settings.level.kill_y) {
        const Result<formats::KillVolume> volume = kill_volume_below(work.asset, *work.settings.level.kill_y);
        if (!volume) return physcore::fail(volume.error());
        level.kill_volumes.push_back(*volume);
    }
    if (on_its_side) parts.findings.push_back(*on_its_side);

    std::ranges::move(describe_handmade(work), std::back_inserter(parts.findings));
    work.report.add_check("collision", std::move(parts.findings));
    add_level_metrics(work, level);
    work.asset.level = std::make_shared<formats::CookedLevel>(std::move(level));
    return {};
}

}  // namespace pipelines::level
