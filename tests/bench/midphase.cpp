// The BVH beside the BSP. The speedup is the BSP's time over the BVH's, for the query where it is lowest.

#include "tests/bench/harness.h"
#include "tests/support/meshes.h"

#include <fmt/core.h>

#include <array>

namespace {

using namespace physcore;

constexpr std::size_t kQueryCount = 30'000;

/// Upright boxes of many sizes on a floor, like a blocked-out level.
MeshGeometry make_town() {
    MeshGeometry town;
    Random random(1);
    tests::add_box(town, {{-100, -1, -100}, {100, 0, 100}});
    for (int index = 0; index < 2000; ++index) {
        const Vec3 corner = multiply(to_float(random.in_cube(90)), {1, 0, 1});
        tests::add_box(town, {corner, corner + abs(to_float(random.in_cube(index % 10 == 0 ? 10 : 2)))});
    }
    return town;
}

using Query = void (*)(const TriangleMesh&, const MeshRay&);

/// Half a percent of the mesh's size, about a point on the ray.
Aabb box_on(const MeshRay& ray, float share) {
    const Vec3 center = ray.origin + ray.direction * (share * ray.max_distance);
    return Aabb{center, center}.grown(0.0025f * ray.max_distance);
}

void cast(const TriangleMesh& mesh, const MeshRay& ray) { static_cast<void>(mesh.raycast_closest(ray)); }

void overlap(const TriangleMesh& mesh, const MeshRay& ray) {
    mesh.overlap(box_on(ray, 0.4f), [](const MeshTriangle&) { return true; });
}

void sweep(const TriangleMesh& mesh, const MeshRay& ray) {
    mesh.sweep({box_on(ray, 0), ray.direction, ray.max_distance}, [](const MeshTriangle&) { return kStopSearching; });
}

void contains(const TriangleMesh& mesh, const MeshRay& ray) { mesh.contains(box_on(ray, 0.4f).center()).value(); }

void compare(std::string_view name, const MeshGeometry& geometry, std::vector<double>& speedups) {
    const auto build = [&](Midphase midphase) { return TriangleMesh::build(geometry, {.midphase = midphase}).value(); };
    std::optional<TriangleMesh> bvh;
    std::optional<TriangleMesh> bsp;
    const std::vector<double> builds =
        bench::race({[&] { bvh = build(Midphase::kBvh); }, [&] { bsp = build(Midphase::kBsp); }}, 3);
    const auto count = static_cast<double>(geometry.triangles.size());
    fmt::print("{}, {} triangles (BVH / BSP)\n  bytes a triangle {:.0f} / {:.0f}\n  build, ms {:.0f} / {:.0f}\n", name,
               count, static_cast<double>(bvh->byte_count()) / count, static_cast<double>(bsp->byte_count()) / count,
               builds[0] * 1e3, builds[1] * 1e3);

    const std::vector<MeshRay> rays = tests::make_incoherent_rays(bvh->bounds(), kQueryCount, 1);
    const auto all = [&](const TriangleMesh& mesh, Query query) {
        return [&mesh, &rays, query] {
            for (const MeshRay& ray : rays) query(mesh, ray);
        };
    };
    constexpr double kToNanoseconds = 1e9 / kQueryCount;
    for (const auto& [label, query] :
         std::array<std::pair<const char*, Query>, 3>{{{"ray", cast}, {"box", overlap}, {"sweep", sweep}}}) {
        const std::vector<double> times = bench::race({all(*bvh, query), all(*bsp, query)}, 5);
        fmt::print("  {}, ns {:.0f} / {:.0f}\n", label, times[0] * kToNanoseconds, times[1] * kToNanoseconds);
        speedups.push_back(times[1] / times[0]);
    }
    fmt::print("  point in solid, ns - / {:.0f}\n", bench::race({all(*bsp, contains)}, 5)[0] * kToNanoseconds);
}

}  // namespace

int main() {
    std::vector<double> speedups;
    compare("scan", tests::make_scan(100'000), speedups);
    compare("town", make_town(), speedups);
    bench::print_verdict("midphase", speedups);
}
