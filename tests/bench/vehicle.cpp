// The cost of a whole tick for a hundred cars that circle, weave, speed up and brake: ours against Jolt's.

#include "physcore/mesh/triangle_mesh.h"
#include "tests/bench/harness.h"
#include "tests/physcore/vehicle/test_car.h"
#include "tests/support_jolt/fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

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
    // The plain car has no losses and no blockers. This one has all that a game gets unless it says otherwise.
    const VehicleDef defaults;
    def.vehicle.blockers = defaults.blockers;
    def.vehicle.drag_area = defaults.drag_area;
    def.vehicle.tire = defaults.tire;
    def.vehicle.engine = defaults.engine;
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
    std::vector<double> metres = std::vector<double>(kCars);

    /// How far each was asked to go.
    std::vector<double> asked = std::vector<double>(kCars);

    void drive() {
        std::vector<VehicleInput> inputs(kCars);
        for (const int end = tick + kTicks; tick < end; ++tick) {
            for (int car = 0; car < kCars; ++car) {
                const float wave = std::abs(static_cast<float>((tick + 7 * car) % 240) / 120 - 1);
                const float speed = length(fleet->velocity(car));
                const float lack = 4 + 4 * wave - speed;
                inputs[car] = {std::clamp(lack, 0.0f, 1.0f), 0.4f + 0.2f * wave, std::clamp(-0.1f * lack, 0.0f, 1.0f)};
                metres[car] += speed / 60;
                asked[car] += (speed + lack) / 60;
            }
            fleet->step(inputs);
        }
    }
};

/// Of the worst car: the share by which its distance differs from what it was asked, and how far it is from its ride
/// height, in metres. Of the fleet: its distance over Jolt's, and its wheels that block.
struct Quality {
    double distance_error = 0;
    double height_error = 0;
    double work = 0;
    int solid_wheels = 0;

    Quality(const Convoy& ours, const Convoy& jolt, bool is_flat)
        : work(std::reduce(ours.metres.begin(), ours.metres.end()) /
               std::reduce(jolt.metres.begin(), jolt.metres.end())) {
        for (int car = 0; car < kCars; ++car) {
            const Vec3 center = ours.fleet->position(car);
            const double height = center.y - (is_flat ? 0 : swell(center.x, center.z));
            distance_error = std::max(distance_error, std::abs(ours.metres[car] / ours.asked[car] - 1));
            height_error = std::max(height_error, std::abs(height - tests::PlainCar{}.center_height));
            solid_wheels += ours.fleet->solid_wheels(car);
        }
    }

    [[nodiscard]] bool is_good() const {
        return distance_error < 0.1 && height_error < 0.05 && std::abs(work - 1) < 0.1 && solid_wheels == 4 * kCars;
    }
};

}  // namespace

int main() {
    const std::pair<const char*, Shape> grounds[] = {{"a box", *make_shape(Box{{220, 1, 220}})},
                                                     {"96,800 triangles", rolling_ground()}};
    fmt::print(
        "Microseconds a tick for each of {} cars, the world's step included. Ours have blockers, and Jolt's none.\n",
        kCars);
    fmt::print("{:<18}{:<7}{:>7}{:>7}{:>9}{:>16}{:>14}{:>14}\n", "ground", "cast", "ours", "Jolt", "speedup",
               "distance error", "height error", "solid wheels");
    std::vector<double> speedups;
    for (const auto& [name, ground] : grounds) {
        for (const WheelCast cast : {WheelCast::kRay, WheelCast::kSweep}) {
            const tests::FleetDef def = fleet_on(ground, cast);
            Convoy ours{tests::make_our_fleet(def)};
            Convoy jolt{tests::make_jolt_fleet(def)};
            const std::vector<double> times = bench::race({[&] { ours.drive(); }, [&] { jolt.drive(); }}, kRounds);
            constexpr double kEach = 1e6 / (kCars * kTicks);
            speedups.push_back(times[1] / times[0]);
            const Quality quality(ours, jolt, ground.box() != nullptr);
            fmt::print("{:<18}{:<7}{:>7.2f}{:>7.2f}{:>9.2f}{:>15.1f}%{:>11.0f} mm{:>14}\n", name,
                       cast == WheelCast::kRay ? "ray" : "sweep", times[0] * kEach, times[1] * kEach, speedups.back(),
                       100 * quality.distance_error, 1000 * quality.height_error, quality.solid_wheels);
            if (!quality.is_good()) {
                fmt::print(
                    "The fleets did unlike work, or a car missed its speed, left its ride height or has a wheel that "
                    "blocks nothing.\n");
                return 1;
            }
        }
    }
    bench::print_verdict("vehicle", speedups);
}
