// 1,000 hulls and capsules that fall in a heap on mesh terrain, against Jolt.

#include "physcore/math/random.h"
#include "tests/bench/simulation/race.h"
#include "tests/support/meshes.h"

#include <fmt/core.h>

#include <array>

namespace {

using namespace physcore;

constexpr SurfaceMaterial kMaterial{.friction = 0.5f, .restitution = 0};

/// Eight rocks of 8 to 29 vertices and four capsules, each about a metre long.
std::vector<Shape> make_debris(Random& random) {
    std::vector<Shape> shapes;
    for (std::size_t vertex_count = 8; vertex_count < 32; vertex_count += 3) {
        const DVec3 radii{0.6, random.uniform(0.35, 0.6), random.uniform(0.35, 0.6)};
        std::vector<Vec3> points(vertex_count);
        for (Vec3& point : points) point = to_float(multiply(random.direction(), radii));
        shapes.push_back(make_shape(build_convex_hull(points).value()).value());
    }
    for (const float radius : {0.15f, 0.2f, 0.25f, 0.3f})
        shapes.push_back(make_shape(Capsule{radius, 0.6f - radius}).value());
    return shapes;
}

/// The pile starts as a block of 10 by 10 by 10 bodies. The terrain's triangles are a metre across.
bench::Scene make_pile() {
    const Shape terrain = make_shape(TriangleMesh::build(tests::make_terrain(200, 200, 1.5f)).value()).value();
    bench::Scene scene{{.shape = terrain, .motion = Motion::kStatic, .material = kMaterial}};
    Random random(1);
    const std::vector<Shape> shapes = make_debris(random);
    for (int index = 0; index < 1000; ++index) {
        const int layer = index / 100;
        const DVec3 cell = to_double(Vec3(index % 10, layer, index / 10 % 10));
        scene.push_back({.shape = shapes[random.below(12)],
                         .pose = {DVec3{-6, 3, -6} + cell * 1.3 + random.in_cube(0.04), random.rotation()},
                         .material = kMaterial});
    }
    return scene;
}

/// The bodies with the terrain above them.
int count_fallen_through(const bench::Scene& scene, const bench::Engine& engine) {
    World world = World::create().value();
    const BodyId terrain = world.add_body(scene.front()).value();
    int count = 0;
    for (std::size_t body = 1; body < scene.size(); ++body) {
        const DVec3 center = engine.center_of_mass(body);
        const auto hit = world.raycast({.origin = center, .direction = {0, 1, 0}}).value();
        if (hit && hit->body == terrain) ++count;
    }
    return count;
}

double mean_height(const bench::Scene& scene, const bench::Engine& engine) {
    double sum = 0;
    for (std::size_t body = 1; body < scene.size(); ++body) sum += engine.center_of_mass(body).y;
    return sum / static_cast<double>(scene.size() - 1);
}

}  // namespace

int main(int argc, char** argv) {
    const bench::Options options = bench::parse_options(argc, argv);
    constexpr std::array kNames{"physcore", "Jolt"};
    const bench::Scene scene = make_pile();
    const auto ours = bench::make_physcore(scene);
    const auto jolt = bench::make_jolt(scene);
    std::vector engines{ours.get(), jolt.get()};
    if (options.alone) engines.resize(1);
    const std::vector<double> times = bench::race_ticks(engines, options.ticks);
    fmt::print("{} hulls and capsules, {} ticks\n", scene.size() - 1, options.ticks);
    for (std::size_t index = 0; index < engines.size(); ++index) {
        fmt::print("  {:<9}{:6.2f} ms a tick, mean height {:.2f} m, {} fell through\n", kNames[index], times[index],
                   mean_height(scene, *engines[index]), count_fallen_through(scene, *engines[index]));
    }
    if (count_fallen_through(scene, *ours) > 0) {
        fmt::print(stderr, "bodies fell through the terrain, so the speed does not count\n");
        return 1;
    }
    if (options.alone) return 0;

    // Bodies that sank into each other would lie lower, and be cheaper to keep still.
    if (mean_height(scene, *ours) < 0.9 * mean_height(scene, *jolt)) {
        fmt::print(stderr, "the heap is lower than Jolt's, so the speed does not count\n");
        return 1;
    }

    bench::print_second_thread(scene, options.ticks);
    bench::print_verdict("pile", std::array{times[1] / times[0]});
}
