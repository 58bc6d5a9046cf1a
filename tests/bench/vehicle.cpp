// The cost of a whole tick for a hundred cars that circle, weave, speed up and brake: ours against Jolt's.

#include "physcore/mesh/triangle_mesh.h"
#include "tests/bench/harness.h"
#include "tests/physcore/vehicle/test_car.h"
#include "tests/support_jolt/fleet.h"

#include <fmt/core.h>

#include <algorithm>

namespace {

using namespace physcore;

constexpr int kRows = 10;
constexpr int kCars = kRows * kRows;
constexpr float kSpacing = 40;
constexpr int kTicks = 60;
constexpr int kRounds = 15;

float swell(float x, float z) { return static_cast<float>(0.4 * trig::sin(x / 9) * trig::cos(z / 7)); }

/// Of squares 2 m wide.
Shape rolling_ground() {
    constexpr std::uint32_t kSide = 221;
    MeshGeometry mesh;
    for (std::uint32_t row = 0; row < kSide; ++row) {
        for (std::uint32_t column = 0; column < kSide; ++column) {
            const float x = 2 * static_cast<float>(column) - 220;
            const float z = 2 * static_cast<float>(row) - 220;
            const auto corner = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back({x, swell(x, z), z});
            if (row + 1 < kSide && column + 1 < kSide)
                mesh.triangles.insert(mesh.triangles.end(), {{corner, corner + kSide, corner + 1},
                                                             {corner + 1, corner + kSide, corner + kSide + 1}});
        }
    }
    return make_shape(TriangleMesh::build(mesh).value()).value();
}

tests::FleetDef fleet_on(const Shape& ground, WheelCast cast) {
    const tests::PlainCar car;
    const bool is_flat = ground.box() != nullptr;
    tests::FleetDef def{
        {.shape = ground, .motion = Motion::kStatic, .pose = {{0, is_flat ? -1.0 : 0.0, 0}}, .material = {1, 0}},
        {},
        car.def()};
    def.vehicle.cast = cast;
    def.vehicle.anti_lock = def.vehicle.traction_control = false;
    def.vehicle.anti_roll_bars = {{0, 1, 5000}, {2, 3, 5000}};
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < kRows; ++column) {
            const float x = kSpacing * (static_cast<float>(column) - 4.75f);
            const float z = kSpacing * (static_cast<float>(row) - 4.5f);
            def.chassis.push_back(car.chassis());
            def.chassis.back().pose.position = {x, (is_flat ? 0 : swell(x, z)) + 0.1, z};
        }
    }
    return def;
}

/// Drives a fleet, and adds up how far it went.
struct Convoy {
    std::unique_ptr<tests::Fleet> fleet;
    int tick = 0;
    double metres = 0;

    void drive() {
        std::vector<VehicleInput> inputs(kCars);
        for (const int end = tick + kTicks; tick < end; ++tick) {
            for (int car = 0; car < kCars; ++car) {
                const float wave = std::abs(static_cast<float>((tick + 7 * car) % 240) / 120 - 1);
                const float speed = length(fleet->velocity(car));
                const float lack = 4 + 4 * wave - speed;
                inputs[car] = {std::clamp(lack, 0.0f, 1.0f), 0.4f + 0.2f * wave, std::clamp(-0.1f * lack, 0.0f, 1.0f)};
                metres += speed / 60;
            }
            fleet->step(inputs);
        }
    }
};

}  // namespace

int main() {
    const std::pair<const char*, Shape> grounds[] = {{"a box", *make_shape(Box{{220, 1, 220}})},
                                                     {"96,800 triangles", rolling_ground()}};
    fmt::print("Microseconds a tick for each of {} cars, the world's step included; and metres driven by each.\n",
               kCars);
    fmt::print("{:<18}{:<7}{:>7}{:>7}{:>9}{:>16}{:>10}{:>10}\n", "ground", "cast", "ours", "Jolt", "speedup",
               "with blockers", "our m", "Jolt's m");
    std::vector<double> speedups;
    for (const auto& [name, ground] : grounds) {
        for (const WheelCast cast : {WheelCast::kRay, WheelCast::kSweep}) {
            tests::FleetDef def = fleet_on(ground, cast);
            Convoy ours{tests::make_our_fleet(def)};
            Convoy jolt{tests::make_jolt_fleet(def)};
            // Jolt's wheels block nothing, so this is shown beside the race and is no part of it.
            def.vehicle.blockers = true;
            Convoy blocking{tests::make_our_fleet(def)};
            const std::vector<double> times =
                bench::race({[&] { ours.drive(); }, [&] { jolt.drive(); }, [&] { blocking.drive(); }}, kRounds);
            constexpr double kEach = 1e6 / (kCars * kTicks);
            speedups.push_back(times[1] / times[0]);
            fmt::print("{:<18}{:<7}{:>7.2f}{:>7.2f}{:>9.2f}{:>16.2f}{:>10.1f}{:>10.1f}\n", name,
                       cast == WheelCast::kRay ? "ray" : "sweep", times[0] * kEach, times[1] * kEach, speedups.back(),
                       times[2] * kEach, ours.metres / kCars, jolt.metres / kCars);
            if (std::abs(ours.metres / jolt.metres - 1) > 0.1) {
                fmt::print("The two fleets did not do the same work.\n");
                return 1;
            }
        }
    }
    bench::print_verdict("vehicle", speedups);
}
