// Closest hits of an upright capsule, swept along incoherent paths through a scan 10 m across.

#include "physcore/collision/queries.h"
#include "tests/bench/harness.h"
#include "tests/support/meshes.h"
#include "tests/support_jolt/jolt_sweep.h"

#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <fmt/core.h>

namespace {

using namespace physcore;

constexpr Capsule kCapsule{.radius = 0.05f, .half_height = 0.1f};
constexpr std::size_t kSweeps = 20'000;

/// Along the normal. Jolt stops within 0.1 mm, and rounds a mesh's vertices. Metres.
constexpr float kTolerance = 1e-3f;

struct Results {
    std::vector<std::optional<collision::Hit>> ours;
    std::vector<std::optional<float>> theirs;

    [[nodiscard]] std::size_t count_differences(const std::vector<MeshRay>& paths) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < kSweeps; ++i) {
            const bool agree = ours[i] && theirs[i] ? std::abs((ours[i]->distance - *theirs[i]) *
                                                               dot(ours[i]->normal, paths[i].direction)) <= kTolerance
                                                    : !ours[i] && !theirs[i];
            count += agree ? 0 : 1;
        }
        return count;
    }
};

/// The speed-up, unless the engines disagree.
std::optional<double> measure(std::size_t triangles) {
    const MeshGeometry geometry = tests::make_scan(triangles);
    const Shape mesh = make_shape(TriangleMesh::build(geometry).value()).value();
    const Shape capsule = make_shape(kCapsule).value();
    const auto jolt_mesh = tests::make_jolt_shape(*tests::jolt_mesh_settings(geometry));
    const JPH::RefConst<JPH::Shape> jolt_capsule = new JPH::CapsuleShape(kCapsule.half_height, kCapsule.radius);

    // Jolt's quicker way with round shapes. It also skips back faces, which a path from outside never meets first.
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;

    const std::vector<MeshRay> paths = tests::make_incoherent_rays(mesh.bounds(), kSweeps, 1);
    Results results;
    results.ours.resize(kSweeps);
    results.theirs.resize(kSweeps);
    const auto run_ours = [&] {
        for (std::size_t i = 0; i < kSweeps; ++i) {
            collision::sweep(capsule, {to_double(paths[i].origin)}, paths[i].direction, paths[i].max_distance, mesh, {},
                             [&](const collision::Hit& hit) {
                                 results.ours[i] = hit;
                                 return collision::Search::kClip;
                             });
        }
    };
    const auto run_jolt = [&] {
        for (std::size_t i = 0; i < kSweeps; ++i) {
            results.theirs[i] = tests::jolt_sweep(*jolt_capsule, {paths[i].origin}, paths[i].direction,
                                                  paths[i].max_distance, *jolt_mesh, settings);
        }
    };
    const std::vector<double> seconds = bench::race({run_ours, run_jolt}, 5);

    const std::size_t differences = results.count_differences(paths);
    fmt::print("{:>8} triangles: physcook {:.0f}k sweeps/s, Jolt {:.0f}k, {:.2f}x; {} of {} hits differ\n",
               geometry.triangles.size(), kSweeps / seconds[0] / 1e3, kSweeps / seconds[1] / 1e3,
               seconds[1] / seconds[0], differences, kSweeps);
    // Only a path that grazes the surface may hit in one engine and pass in the other.
    if (differences > kSweeps / 1000) return {};
    return seconds[1] / seconds[0];
}

}  // namespace

int main() {
    std::vector<double> speedups;
    for (const std::size_t triangles : {100'000, 1'000'000}) {
        const std::optional<double> speedup = measure(triangles);
        if (!speedup) {
            fmt::print(stderr, "the hits disagree with Jolt's\n");
            return 1;
        }
        speedups.push_back(*speedup);
    }
    bench::print_verdict("sweeps", speedups);
}
