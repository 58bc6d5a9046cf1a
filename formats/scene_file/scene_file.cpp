#include "formats/scene_file/scene_file.h"

#include "formats/scene_file/reader.h"
#include "formats/text/encoding.h"
#include "formats/text/files.h"
#include "formats/text/quantity.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace formats {
namespace scene_file {
namespace {

using physcore::WorldDef;

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{64} << 20;
constexpr double kDefaultSeconds = 5;

WorldDef read_world(const Field& root) {
    WorldDef world;
    if (const Field gravity = root["gravity"]) {
        world.gravity = to_float(gravity.vector());
        gravity.take(physcore::World::create(world));
    }
    root["hz"].read(world.hertz, 1, 1e5);
    if (const Field substeps = root["substeps"]) world.substeps = static_cast<int>(substeps.integer(1, 64));
    root["restitution_threshold"].read(world.restitution_threshold);
    root["sleep"].read(world.sleep);
    root["broad_phase"].read_choice(world.broad_phase, {"aabb_tree", "sweep_and_prune", "quadtree"});
    root["simd"].read_choice(world.simd, {"best", "baseline"});
    return world;
}

std::int64_t read_duration(const Field& root, double hertz) {
    root.forbid_both("seconds", "ticks");
    if (root["ticks"]) return root["ticks"].integer(0, kMaxSceneTicks);
    const double ticks = std::round((root["seconds"] ? root["seconds"].number(0) : kDefaultSeconds) * hertz);
    if (ticks > kMaxSceneTicks) {
        root["seconds"].refuse(
            fmt::format("that is {} ticks; the limit is {}", number_text(ticks), number_text(kMaxSceneTicks)));
    }
    return static_cast<std::int64_t>(ticks);
}

void check_work(const Field& root, const SceneFile& scene, std::size_t item_count) {
    const double work = static_cast<double>(scene.ticks) * static_cast<double>(item_count);
    if (work <= kMaxSceneWork) return;
    root.refuse(fmt::format("{} times {} bodies, joints, actions and queries is over the limit of {}",
                            count_text(scene.ticks, "tick"), item_count, number_text(kMaxSceneWork)));
}

/// A script that forgets the positions would otherwise fill the memory with contacts, one for each pair.
void check_crowding(const Field& bodies, const SceneFile& scene) {
    constexpr int kMostAtOnePlace = 1000;
    std::map<std::array<double, 3>, int> counts;
    for (const SceneFileBody& body : scene.bodies) {
        if (!body.present || body.def.motion != physcore::Motion::kDynamic) continue;
        const physcore::DVec3 center = body.def.pose * to_double(body.def.shape.bounds().center());
        if (++counts[{center.x, center.y, center.z}] <= kMostAtOnePlace) continue;
        bodies.refuse(fmt::format(R"(over {} dynamic bodies start at the place of {}; give each a "position")",
                                  number_text(kMostAtOnePlace), body.where));
    }
}

void read_output(const Field& output, SceneFile& scene) {
    output.allow({"fps", "persisting_contacts"});
    output["persisting_contacts"].read(scene.persisting_contacts);
    scene.fps = output["fps"] ? output["fps"].number(0, 1e6) : scene.world.hertz;

    const auto tracked = std::ranges::count(scene.bodies, true, &SceneFileBody::tracked) + std::ssize(scene.joints);
    const double frames = std::floor(static_cast<double>(scene.ticks) * scene.fps / scene.world.hertz);
    if (frames * static_cast<double>(std::max<std::ptrdiff_t>(tracked, 1)) <= kMaxSceneSamples) return;
    output["fps"].refuse(fmt::format(
        "{} frames of {} bodies and joints are over the limit of {} samples; lower it, or give 0 for no frames",
        number_text(frames), tracked, number_text(kMaxSceneSamples)));
}

void read_scene(const Field& root, const std::filesystem::path& folder, SceneFile& scene) {
    root.allow({"seconds", "ticks", "hz", "substeps", "gravity", "restitution_threshold", "sleep", "broad_phase",
                "simd", "filter", "shapes", "bodies", "ragdolls", "cloths", "joints", "actions", "queries", "output"});
    scene.world = read_world(root);
    scene.ticks = read_duration(root, scene.world.hertz);
    const std::vector<Field> bodies = root["bodies"].items(kMaxSceneItems);
    const std::vector<Field> joints = root["joints"].items(kMaxSceneItems);
    const std::vector<Field> actions = root["actions"].items(kMaxSceneItems);
    const std::vector<Field> queries = root["queries"].items(kMaxSceneItems);
    const std::vector<Field> ragdolls = root["ragdolls"].items(kMaxSceneItems);
    if (bodies.empty() && ragdolls.empty() && !root["cloths"])
        root["bodies"].refuse_type("a list of at least one body");
    check_work(root, scene, bodies.size() + joints.size() + actions.size() + queries.size());

    Reader reader{scene, Filters(root["filter"]), Shapes(root["shapes"], folder, scene.world.simd)};
    scene.world.filter = reader.filters.function();
    for (const Field& body : bodies) scene.bodies.push_back(read_body(reader, body));
    for (const Field& ragdoll : ragdolls) read_ragdoll(reader, ragdoll);
    check_work(root, scene,
               scene.bodies.size() + scene.joints.size() + joints.size() + actions.size() + queries.size());
    check_crowding(root["bodies"], scene);
    for (const Field& joint : joints) scene.joints.push_back(read_joint(reader, joint));
    read_cloths(reader, root["cloths"], folder);
    scene.actions = read_actions(reader, actions);
    scene.queries = read_queries(reader, queries);
    read_output(root["output"], scene);
}

std::int64_t read_tick(const SceneFile& scene, const Field& time) {
    if (time.is_text() && time.text() == "end") return scene.ticks;
    return std::llround(time.number(0, 1e9) * scene.world.hertz);
}

}  // namespace

TickRange read_ticks(const SceneFile& scene, const Field& field) {
    const Field time = field["time"];
    const Field until = field["until"];
    const std::int64_t first = time ? read_tick(scene, time) : 0;
    if (first > scene.ticks) {
        time.refuse(
            fmt::format("is after the scene's end, at {:g} s", static_cast<double>(scene.ticks) / scene.world.hertz));
    }
    const std::int64_t end = until ? read_tick(scene, until) : first + 1;
    if (end <= first) until.refuse(R"(must be at least a tick after "time")");
    return {first, end};
}

}  // namespace scene_file

physcore::Result<SceneFile> read_scene_file(const std::filesystem::path& path) {
    const physcore::Result<std::string> bytes = read_file(path, scene_file::kMaxFileBytes);
    if (!bytes) return physcore::fail(bytes.error());
    SceneFile scene{.path = printable(path_text(path))};
    const physcore::Result<Json> json = parse_json(*bytes);
    if (!json) return physcore::fail(scene.path + ": " + json.error().message);
    try {
        scene_file::read_scene({&*json, ""}, path.parent_path(), scene);
    } catch (const scene_file::Refusal& refusal) {
        return physcore::fail(scene.path + ": " + refusal.what());
    }
    return scene;
}

}  // namespace formats
