// From indexed triangles to a mesh that can be queried, with edge flags. Jolt runs with its default settings, and its
// input is converted and cleaned beforehand; our time includes checking and welding.

#include "tests/bench/harness.h"
#include "tests/bench/mesh_cases.h"
#include "tests/support/thread_pool.h"
#include "tests/support_jolt/jolt.h"

#include <fmt/core.h>

namespace {

double compare(const std::string& name, const physcore::MeshGeometry& geometry) {
    const int rounds = geometry.triangles.size() > 500'000 ? 3 : 9;
    using physcore::TriangleMesh;
    const JPH::Ref<JPH::MeshShapeSettings> settings = tests::jolt_mesh_settings(geometry);
    const physcore::MeshAcceleration block = TriangleMesh::build(geometry).value().acceleration();

    const auto ours = [&] { TriangleMesh::build(geometry).value(); };
    const auto jolt = [&] {
        tests::make_jolt_shape(*settings);
        settings->ClearCachedResult();
    };
    const auto restore = [&] { TriangleMesh::restore(geometry, block).value(); };
    const std::vector<double> times = bench::race({ours, jolt, restore}, rounds);

    const auto pool = tests::make_thread_pool(2);
    const auto threaded = [&] { TriangleMesh::build(geometry, {.executor = pool.get()}).value(); };
    const std::vector<double> walls = bench::race({ours, threaded}, 3, bench::Clock::kWall);

    const double scale = 1e9 / static_cast<double>(geometry.triangles.size());
    fmt::print(
        "{:<24} {:>7} triangles, ns each: physcook {:.0f}, Jolt {:.0f} ({:.2f}x); restoring {:.0f}; a second thread "
        "gains "
        "{:.2f}x\n",
        name, geometry.triangles.size(), times[0] * scale, times[1] * scale, times[1] / times[0], times[2] * scale,
        walls[0] / walls[1]);
    return times[1] / times[0];
}

}  // namespace

int main() {
    std::vector<double> speedups;
    for (const bench::MeshCase& mesh : bench::mesh_cases()) speedups.push_back(compare(mesh.name, mesh.geometry));
    bench::print_verdict("bvh-build", speedups);
}
