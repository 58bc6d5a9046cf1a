// Incoherent closest hits on both sides of the triangles. Each engine has its default build. Ours also gives the normal
// and the source triangle, which Jolt is not asked for. It fails if our hits differ from a peer's, or a mesh is too
// large.

#include "tests/bench/harness.h"
#include "tests/bench/mesh_cases.h"
#include "tests/support/meshes.h"
#include "tests/support_jolt/jolt.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <embree3/rtcore.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace {

using physcore::MeshRay;

constexpr std::size_t kRayCount = 200'000;
constexpr float kMiss = -1;
constexpr double kMostBytesPerTriangle = 24;

class EmbreeScene {
public:
    explicit EmbreeScene(const physcore::MeshGeometry& mesh)
        : device_(rtcNewDevice("threads=1")), scene_(rtcNewScene(device_)) {
        RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
        const auto fill = [&]<class T>(RTCBufferType type, RTCFormat format, const std::vector<T>& items) {
            std::ranges::copy(
                items, static_cast<T*>(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size())));
        };
        fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
        fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene_, geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene_);
    }
    ~EmbreeScene() {
        rtcReleaseScene(scene_);
        rtcReleaseDevice(device_);
    }
    EmbreeScene(const EmbreeScene&) = delete;
    EmbreeScene& operator=(const EmbreeScene&) = delete;

    [[nodiscard]] float cast(const MeshRay& ray) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        RTCRayHit query{.ray = {ray.origin.x, ray.origin.y, ray.origin.z, 0, ray.direction.x, ray.direction.y,
                                ray.direction.z, 0, ray.max_distance, ~0U},
                        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(scene_, &context, &query);
        return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? kMiss : query.ray.tfar;
    }

private:
    RTCDevice device_;
    RTCScene scene_;
};

float cast_jolt(const JPH::Shape& shape, const MeshRay& ray) {
    JPH::RayCastResult hit;
    const JPH::RayCast cast(tests::to_jolt(ray.origin), tests::to_jolt(ray.direction * ray.max_distance));
    return shape.CastRay(cast, {}, hit) ? hit.mFraction * ray.max_distance : kMiss;
}

/// Jolt rounds vertices to 21 bits and neither peer is watertight, so a few grazing rays differ.
std::size_t count_disagreements(const std::vector<float>& ours, const std::vector<float>& theirs) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < ours.size(); ++index) count += std::abs(ours[index] - theirs[index]) > 1e-3f;
    if (count > ours.size() / 1000) {
        fmt::print(stderr, "{} of {} rays disagree with a peer\n", count, ours.size());
        std::exit(1);
    }
    return count;
}

double compare(const std::string& name, const physcore::MeshGeometry& geometry) {
    const physcore::TriangleMesh mesh = physcore::TriangleMesh::build(geometry).value();
    const JPH::RefConst<JPH::Shape> shape = tests::make_jolt_shape(*tests::jolt_mesh_settings(geometry));
    const EmbreeScene scene(geometry);
    const std::vector<MeshRay> rays = tests::make_incoherent_rays(mesh.bounds(), kRayCount, 2);

    std::vector<float> ours(rays.size());
    std::vector<float> jolt(rays.size());
    std::vector<float> embree(rays.size());
    const auto cast_ours = [&](const MeshRay& ray) {
        return mesh.raycast_closest(ray).value_or(physcore::MeshHit{kMiss}).distance;
    };
    const std::vector<double> times = bench::race(
        {[&] { std::ranges::transform(rays, ours.begin(), cast_ours); },
         [&] {
             std::ranges::transform(rays, jolt.begin(), [&](const MeshRay& ray) { return cast_jolt(*shape, ray); });
         },
         [&] { std::ranges::transform(rays, embree.begin(), [&](const MeshRay& ray) { return scene.cast(ray); }); }},
        7);

    const auto per_triangle = [&](std::size_t bytes) {
        return static_cast<double>(bytes) / static_cast<double>(geometry.triangles.size());
    };
    const double millions = kRayCount / 1e6;
    fmt::print(
        "{:<24} {:>7} triangles, million rays/s: physcook {:.2f}, Jolt {:.2f} ({:.2f}x), Embree {:.2f} ({:.2f}x)\n",
        name, geometry.triangles.size(), millions / times[0], millions / times[1], times[1] / times[0],
        millions / times[2], times[2] / times[0]);
    fmt::print("        bytes a triangle: physcook {:.1f}, Jolt {:.1f}\n", per_triangle(mesh.byte_count()),
               per_triangle(shape->GetStats().mSizeBytes));
    fmt::print("        of {} rays {} miss; {} differ from Jolt's by over 1 mm, and {} from Embree's\n", rays.size(),
               std::ranges::count(ours, kMiss), count_disagreements(ours, jolt), count_disagreements(ours, embree));
    if (per_triangle(mesh.byte_count()) > kMostBytesPerTriangle) {
        fmt::print(stderr, "{} takes more than {} bytes a triangle\n", name, kMostBytesPerTriangle);
        std::exit(1);
    }
    return times[1] / times[0];
}

}  // namespace

int main() {
    std::vector<double> speedups;
    for (const bench::MeshCase& mesh : bench::mesh_cases()) speedups.push_back(compare(mesh.name, mesh.geometry));
    bench::print_verdict("rays", speedups);
}
