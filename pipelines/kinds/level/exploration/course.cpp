#include "pipelines/kinds/level/exploration/course.h"

#include "formats/import/godot_scene.h"
#include "formats/import/placed_mesh.h"
#include "formats/preview/parts.h"
#include "physcore/math/trig.h"
#include "pipelines/geometry/solid/topology.h"

#include <unordered_map>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

struct OwnedTriangles {
    MeshGeometry geometry;
    std::vector<std::uint32_t> owners;

    /// Call before adding the vertices that `triangles` name.
    void add_triangles(std::span<const Triangle> triangles, std::size_t owner) {
        const auto base = static_cast<std::uint32_t>(geometry.vertices.size());
        for (const Triangle& t : triangles) geometry.triangles.push_back({base + t[0], base + t[1], base + t[2]});
        owners.resize(geometry.triangles.size(), static_cast<std::uint32_t>(owner));
    }
};

Result<LevelSurface> flatten_collision(const formats::CookedAsset& asset, Executor* executor) {
    OwnedTriangles all;
    std::unordered_map<const ShapeData*, formats::Part> parts;
    for (std::size_t k = 0; k < asset.shapes.size(); ++k) {
        const formats::CookedShape& shape = asset.shapes[k];
        const auto [entry, is_new] = parts.try_emplace(&shape.shape.data());
        if (is_new) entry->second = formats::shape_part(shape.shape, {}, formats::Paint::kCollision);
        const formats::Part& part = entry->second;
        const DTransform pose = to_double(shape.transform) * part.pose;
        all.add_triangles(part.triangles, k);
        for (const Vec3 vertex : part.positions) all.geometry.vertices.push_back(to_float(pose * to_double(vertex)));
    }
    return LevelSurface::build(all.geometry, all.owners, executor);
}

Result<LevelSurface> flatten_art(const formats::Scene& scene, DVec3 origin, const LevelSurface& collision,
                                 Executor* executor) {
    OwnedTriangles all;
    for (std::size_t k = 0; k < scene.nodes.size(); ++k) {
        if (!formats::is_art(scene.nodes[k].role)) continue;
        const formats::PlacedMesh mesh = formats::place_mesh(scene, scene.nodes[k]);
        const auto is_usable = [&](DVec3 p) {
            return length_squared(p - origin) < 1.0 * kMaxMeshCoordinate * kMaxMeshCoordinate;
        };
        std::vector<Triangle> triangles = mesh.triangles;
        std::erase_if(triangles, [&](const Triangle& t) {
            return !std::ranges::all_of(corners_of(mesh.positions, t), is_usable);
        });
        all.add_triangles(triangles, k);
        for (const DVec3 p : mesh.positions)
            all.geometry.vertices.push_back(is_usable(p) ? to_float(p - origin) : Vec3{});
    }
    return LevelSurface::build(all.geometry, all.owners, executor, &collision);
}

PlayerMetrics make_player_metrics(const formats::CookedLevel& level, const formats::Settings& settings) {
    const CharacterDef& def = level.controller;
    PlayerMetrics player{.radius = def.radius,
                         .height = def.height,
                         .step = def.step,
                         .jump = def.jump,
                         .speed = settings.level.run_speed,
                         .max_fall = settings.level.max_fall_m};
    player.flatness = trig::cos(def.slope) - 1e-4;

    // Rounded, so that a radius of 0.3f gives cells of just 0.4.
    player.cell = std::round(player.radius * 4 / 3 * 1e5) / 1e5;
    player.tick = std::min(player.cell / 2 / player.speed, 0.1);
    player.climb = player.jump + std::max(player.step, player.radius);
    player.slack = player.radius + level.simplification_error;
    return player;
}

void link_ground(Course& course) {
    const LevelSurface& surface = course.collision;
    course.onward.assign(surface.size(), {kNone, kNone, kNone});
    std::vector<std::uint32_t> walkable;
    std::vector<Triangle> triangles;
    for (std::uint32_t k = 0; k < surface.size(); ++k) {
        if (!course.is_walkable(surface.normal(k))) continue;
        walkable.push_back(k);
        triangles.push_back(surface.geometry().triangles[k]);
    }
    const EdgeTable edges(triangles, surface.geometry().vertices.size());
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].size() != 2) continue;
        const std::uint32_t a = walkable[edges[edge][0].triangle()];
        const std::uint32_t b = walkable[edges[edge][1].triangle()];
        const auto a_side = static_cast<int>(edges[edge][0].id % 3);
        const auto b_side = static_cast<int>(edges[edge][1].id % 3);
        const bool folds_back = dot(course.outward(a, a_side), course.outward(b, b_side)) >= 0;
        if (folds_back || surface.owner(a) != surface.owner(b)) continue;
        course.onward[a][a_side] = b;
        course.onward[b][b_side] = a;
    }
}

/// Art that collides as it is drawn is in both lists in the same order, so a ray is needed only where a run begins.
void match_art(Course& course) {
    const double play = course.player.radius / 100;
    course.is_art_solid.resize(course.art.size());
    std::uint32_t next = 0;
    for (std::uint32_t k = 0; k < course.art.size(); ++k, ++next) {
        const Corners drawn = course.art.corners(k);
        const auto is_same = [&](std::uint32_t triangle) {
            const Corners solid = course.collision.corners(triangle);
            return std::ranges::equal(drawn, solid,
                                      [&](DVec3 a, DVec3 b) { return length_squared(a - b) <= play * play; });
        };
        course.is_art_solid[k] = next < course.collision.size() && is_same(next);
        if (course.is_art_solid[k]) continue;
        const DVec3 normal = course.art.normal(k);
        const std::optional<SurfaceHit> hit = course.collision.ray(centroid(drawn) + normal * play, -normal, 2 * play);
        if (!hit || !is_same(hit->triangle)) continue;
        course.is_art_solid[k] = true;
        next = hit->triangle;
    }
}

Result<> add_kill_volumes(Course& course) {
    std::vector<CompoundChild> children;
    for (const formats::KillVolume& volume : course.level.kill_volumes) {
        children.push_back({volume.shape, volume.transform});
        const Aabb box = volume.shape.bounds(volume.transform);
        course.kill_boxes.push_back({to_double(box.low), to_double(box.high)});
        course.bottom = std::min<double>(course.bottom, box.low.y);
    }
    if (children.empty()) return {};
    return make_shape(std::move(children)).map([&](Shape shape) { course.kill = std::move(shape); });
}

}  // namespace

double PlayerMetrics::jump_length(double rise) const {
    if (jump == 0) return 0;
    const double gravity = -WorldDef{}.gravity.y;
    const double seconds = std::sqrt(2 * jump / gravity) + std::sqrt(2 * std::max(0.0, jump - rise) / gravity);
    return speed * seconds + radius;
}

DVec3 Course::outward(std::uint32_t triangle, int side) const {
    const Corners corners = collision.corners(triangle);
    const DVec3 across = normalize(cross(corners[(side + 1) % 3] - corners[side], kUp));
    return dot(across, corners[(side + 2) % 3] - corners[side]) > 0 ? -across : across;
}

Result<Course> make_course(const formats::CookedAsset& asset, const ValidateDef& def) {
    Result<World> world = World::create();
    if (!world) return fail(world.error());
    Result<BodyDef> body = formats::make_body(asset, {-asset.origin});
    if (!body) return fail(body.error());
    if (const Result<BodyId> added = world->add_body(*body); !added) return fail(added.error());
    Result<LevelSurface> collision = flatten_collision(asset, def.executor);
    if (!collision) return fail(collision.error());
    Result<LevelSurface> art = flatten_art(def.preview.scene, asset.origin, *collision, def.executor);
    if (!art) return fail(art.error());

    Course course{.asset = asset,
                  .level = *asset.level,
                  .scene = def.preview.scene,
                  .executor = def.executor,
                  .player = make_player_metrics(*asset.level, def.settings),
                  .world = std::move(*world),
                  .collision = std::move(*collision),
                  .art = std::move(*art)};
    course.bottom = course.collision.bounds().low.y;
    course.is_games_own = formats::is_from_godot(course.scene);
    course.is_jump_guessed = course.is_games_own && !def.settings.stated.contains("controller.jump");
    link_ground(course);
    match_art(course);
    if (const Result<> added = add_kill_volumes(course); !added) return fail(added.error());
    return course;
}

}  // namespace pipelines::level::exploration
