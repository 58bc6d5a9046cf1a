#include "formats/import/placed_mesh.h"
#include "formats/text/matching.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/geometry/solid/topology.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"

namespace pipelines::vehicle {
namespace {

WheelHint hint_by_name(std::string_view name) {
    const std::vector<std::string> words = formats::words_of(name);
    const auto has = [&](std::string_view word) {
        return std::ranges::any_of(words, [&](const std::string& own) { return own.find(word) != std::string::npos; });
    };
    if (has("spare")) return WheelHint::kNever;
    const bool is_part = has("arch") || has("well") || has("house") || has("steering") || has("entire");
    return !is_part && (has("wheel") || has("tire") || has("tyre")) ? WheelHint::kLikely : WheelHint::kNone;
}

}  // namespace

Mesh gather_drawn(const formats::Scene& scene, std::span<const int> nodes, DVec3 offset) {
    Mesh mesh;
    for (const int index : nodes) {
        const formats::SceneNode& node = scene.nodes[index];
        if (node.mesh < 0 || !formats::is_art(node.role)) continue;
        const formats::PlacedMesh placed = formats::place_mesh(scene, node);
        append(mesh, placed.positions, placed.triangles);
        mesh.tags.resize(mesh.triangles.size(), index);
    }
    translate(mesh, offset);
    return mesh;
}

std::vector<int> find_movers(const formats::Scene& scene, const Mesh& drawn) {
    std::vector<int> movers(drawn.tags.begin(), drawn.tags.end());
    for (std::size_t triangle = 0, first = 0; triangle < movers.size(); ++triangle) {
        if (drawn.tags[triangle] != drawn.tags[first]) first = triangle;
        const formats::SceneNode& node = scene.nodes[drawn.tags[triangle]];
        const formats::SceneMesh& mesh = scene.meshes[node.mesh];
        if (node.skin < 0 || mesh.weights_per_vertex == 0) continue;
        const std::size_t vertex = mesh.triangles[triangle - first][0];
        movers[triangle] = scene.skins[node.skin].joints[mesh.weights[vertex * mesh.weights_per_vertex].joint];
    }
    return movers;
}

PlanHints plan_hints(const CookContext& work, const Mesh& drawn, DVec3 offset) {
    const std::string& path = work.asset.name;
    PlanHints hints{formats::words_of(path.substr(path.find_last_of("/#") + 1))};
    hints.words.push_back(work.identity.subject.word);
    if (const auto& hitch = work.settings.vehicle.hitch) hints.stated_hitch = *hitch - work.asset.origin;
    for (const int node : work.group.nodes) {
        const std::vector<std::string> words = formats::words_of(work.scene.nodes[node].name);
        const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
        const bool is_hitch = has("hitch") || has("kingpin") || has("coupler") || has("coupling");
        if (!is_hitch && !has("fork") && !has("forks") && !has("mast")) continue;
        DAabb box;
        for (std::size_t triangle = 0; triangle < drawn.triangles.size(); ++triangle) {
            if (static_cast<int>(drawn.tags[triangle]) != node) continue;
            for (const std::uint32_t corner : drawn.triangles[triangle]) box.add(drawn.positions[corner]);
        }
        const DVec3 place = box.empty() ? work.scene.nodes[node].world.translation + offset : box.center();
        if (!is_hitch) hints.named_forks = place;
        // A whole drawbar may bear that name, and a trailer may have a hitch behind for the next one.
        if (is_hitch && box.diagonal() < 0.1 * work.asset.bounds.diagonal() && !has("rear") && !has("back"))
            hints.named_hitch = place;
    }
    return hints;
}

std::vector<WheelHint> wheel_hints(const formats::Scene& scene, const formats::Settings& settings) {
    std::vector<WheelHint> hints;
    std::vector<WheelHint> stated;
    for (const formats::SceneNode& node : scene.nodes) {
        const auto matches = [&](const std::string& glob) {
            return glob == node.name || formats::matches_name(glob, node.name);
        };
        stated.push_back(std::ranges::any_of(settings.vehicle.not_wheels, matches) ? WheelHint::kNever
                         : std::ranges::any_of(settings.vehicle.wheels, matches)   ? WheelHint::kCertain
                         : node.parent >= 0                                        ? stated[node.parent]
                                                                                   : WheelHint::kNone);
        WheelHint hint = stated.back() != WheelHint::kNone ? stated.back() : hint_by_name(node.name);
        // A name on a pivot goes for its one mesh, but not for a whole "FourWheeler".
        if (hint == WheelHint::kNone && node.parent >= 0 && scene.nodes[node.parent].children.size() == 1)
            hint = hints[node.parent];
        hints.push_back(hint);
    }
    for (std::size_t node = 0; node < hints.size(); ++node) {
        if (scene.nodes[node].mesh < 0) hints[node] = WheelHint::kNone;
    }
    return hints;
}

}  // namespace pipelines::vehicle
