// A pyramid of 1,240 two-metre boxes and ten such pyramids, with and without half a metre between their layers, against
// Jolt and Bullet.

#include "tests/bench/simulation/race.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace {

using namespace physcore;

constexpr SurfaceMaterial kMaterial{.friction = 0.5f, .restitution = 0};

bench::Scene make_pyramids(int count, double gap) {
    constexpr int kLayers = 15;
    const Shape ground = make_shape(Box{{40.0f * static_cast<float>(count), 1, 50}}).value();
    const Shape box = make_shape(Box{{1, 1, 1}}).value();
    bench::Scene scene{{.shape = ground, .motion = Motion::kStatic, .pose = {{0, -1, 0}}, .material = kMaterial}};
    for (int pyramid = 0; pyramid < count; ++pyramid) {
        for (int layer = 0; layer < kLayers; ++layer) {
            const int side = kLayers - layer;
            for (int row = 0; row < side; ++row) {
                for (int column = 0; column < side; ++column) {
                    const DVec3 position{40.0 * pyramid + 2 * row - side, 1 + (2 + gap) * layer, 2.0 * column - side};
                    scene.push_back({.shape = box, .pose = {position}, .material = kMaterial});
                }
            }
        }
    }
    return scene;
}

/// How far the worst box is from its place in a perfect pyramid.
double drift(const bench::Engine& engine, int count) {
    const bench::Scene perfect = make_pyramids(count, 0);
    double worst = 0;
    for (std::size_t body = 0; body < perfect.size(); ++body) {
        worst = std::max(worst, distance(engine.center_of_mass(body), perfect[body].pose.position));
    }
    return worst;
}

}  // namespace

int main(int argc, char** argv) {
    const bench::Options options = bench::parse_options(argc, argv);
    constexpr std::array kNames{"physcore", "Jolt", "Bullet"};
    std::vector<double> speedups;
    bool steady = true;
    for (const auto& [count, gap] : {std::pair{1, 0.5}, {1, 0.0}, {10, 0.5}, {10, 0.0}}) {
        const bench::Scene scene = make_pyramids(count, gap);
        const auto ours = bench::make_physcore(scene);
        const auto jolt = bench::make_jolt(scene);
        const auto bullet = count == 1 ? bench::make_bullet(scene) : nullptr;
        std::vector engines{ours.get(), jolt.get()};
        if (bullet) engines.push_back(bullet.get());
        if (options.alone) engines.resize(1);
        const std::vector<double> times = bench::race_ticks(engines, options.ticks);
        fmt::print("{} boxes, {} m between layers, {} ticks\n", scene.size() - 1, gap, options.ticks);
        for (std::size_t index = 0; index < engines.size(); ++index) {
            fmt::print("  {:<9}{:6.2f} ms a tick, drift {:6.1f} mm\n", kNames[index], times[index],
                       1000 * drift(*engines[index], count));
        }
        if (options.alone) continue;
        speedups.push_back(times[1] / times[0]);
        steady &= drift(*ours, count) <= drift(*jolt, count);
    }
    if (options.alone) return 0;

    bench::print_second_thread(make_pyramids(1, 0.5), options.ticks);
    if (!steady) {
        fmt::print(stderr, "physcore drifts more than Jolt, so its speed does not count\n");
        return 1;
    }
    bench::print_verdict("pyramid", speedups);
}
