#include "physcore/mesh/triangle_mesh.h"
#include "tests/support/constants.h"
#include "tests/support/meshes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

namespace physcore {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

using Corners = std::array<DVec3, 3>;

Corners corners_of(const MeshGeometry& mesh, std::uint32_t source) {
    const auto [a, b, c] = mesh.triangles[source];
    return {to_double(mesh.vertices[a]), to_double(mesh.vertices[b]), to_double(mesh.vertices[c])};
}

struct Crossing {
    double distance = 0;

    /// The least barycentric coordinate: negative for a miss.
    double inside = 0;
    DVec3 normal;
};

/// Moeller and Trumbore's test, in double.
Crossing cross_plane(const Corners& corners, const MeshRay& ray) {
    const DVec3 first = corners[1] - corners[0];
    const DVec3 second = corners[2] - corners[0];
    const DVec3 offset = to_double(ray.origin) - corners[0];
    const DVec3 p = cross(to_double(ray.direction), second);
    const DVec3 q = cross(offset, first);
    const double u = dot(offset, p) / dot(first, p);
    const double v = dot(to_double(ray.direction), q) / dot(first, p);
    return {dot(second, q) / dot(first, p), std::min({u, v, 1 - u - v}), normalize(cross(first, second))};
}

/// When a moving box first touches a triangle: all thirteen separating axes.
double first_touch(const Corners& corners, const MeshSweep& sweep) {
    const std::array<DVec3, 3> units{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const DVec3 center = (to_double(sweep.box.low) + to_double(sweep.box.high)) / 2;
    const DVec3 half = to_double(sweep.box.high) - center;
    double enter = 0;
    double leave = sweep.max_distance;
    const auto overlaps_along = [&](DVec3 axis) {
        const auto [low, high] = std::minmax(
            {dot(axis, corners[0] - center), dot(axis, corners[1] - center), dot(axis, corners[2] - center)});
        const double reach = dot(abs(axis), half);
        const double speed = dot(axis, to_double(sweep.direction));
        if (speed == 0) return low <= reach && high >= -reach;
        enter = std::max(enter, std::min((low - reach) / speed, (high + reach) / speed));
        leave = std::min(leave, std::max((low - reach) / speed, (high + reach) / speed));
        return enter <= leave;
    };
    for (const DVec3& unit : units) {
        if (!overlaps_along(unit)) return kNever;
        for (int edge = 0; edge < 3; ++edge) {
            if (!overlaps_along(cross(unit, corners[(edge + 1) % 3] - corners[edge]))) return kNever;
        }
    }
    return overlaps_along(cross(corners[1] - corners[0], corners[2] - corners[0])) ? enter : kNever;
}

std::map<std::uint32_t, float> all_hits(const TriangleMesh& mesh, const MeshRay& ray) {
    std::map<std::uint32_t, float> hits;
    EXPECT_TRUE(mesh.raycast(ray, [&](const MeshHit& hit) {
        EXPECT_TRUE(hits.emplace(hit.source, hit.distance).second) << "reported twice";
        return kKeepSearching;
    }));
    return hits;
}

std::multiset<std::uint32_t> all_swept(const TriangleMesh& mesh, const MeshSweep& sweep) {
    std::multiset<std::uint32_t> found;
    mesh.sweep(sweep, [&](const MeshTriangle& triangle) { return found.insert(triangle.source), kKeepSearching; });
    return found;
}

std::multiset<std::uint32_t> all_overlapped(const TriangleMesh& mesh, const Aabb& box) {
    std::multiset<std::uint32_t> found;
    mesh.overlap(box, [&](const MeshTriangle& triangle) { return found.insert(triangle.source), true; });
    return found;
}

std::vector<MeshGeometry> varied_meshes() {
    return {tests::make_soup(1, 4, 1),     tests::make_soup(9, 4, 2), tests::make_soup(300, 3, 3),
            tests::make_soup(900, 0.7, 4), tests::make_scan(900),     tests::make_terrain(18, 10, 1)};
}

MeshSweep random_sweep(Random& random) {
    const Vec3 center = to_float(random.in_cube(5));
    const Vec3 half = abs(to_float(random.in_cube(1)));
    return {{center - half, center + half},
            random.below(4) == 0 ? Vec3{0, -1, 0} : to_float(random.direction()),
            static_cast<float>(random.uniform(0, 8))};
}

class MeshQueries : public testing::TestWithParam<Midphase> {
protected:
    static TriangleMesh build(const MeshGeometry& geometry) {
        return TriangleMesh::build(geometry, {.midphase = GetParam()}).value();
    }
};

TEST_P(MeshQueries, RaysMatchBruteForce) {
    std::size_t hit_count = 0;
    for (const MeshGeometry& geometry : varied_meshes()) {
        const TriangleMesh mesh = build(geometry);
        for (MeshRay ray : tests::make_incoherent_rays(mesh.bounds(), 150, 5)) {
            ray.origin += ray.direction * 4;
            ray.max_distance = 7;
            const std::map<std::uint32_t, float> hits = all_hits(mesh, ray);
            for (std::uint32_t source = 0; source < geometry.triangles.size(); ++source) {
                const Crossing expected = cross_plane(corners_of(geometry, source), ray);
                // Rounding decides within a hair of an edge or of the ray's ends.
                const double margin = std::min({expected.inside, expected.distance, 7 - expected.distance});
                if (std::abs(margin) < 1e-4) continue;
                ASSERT_EQ(hits.contains(source), margin > 0);
                if (margin > 0) ASSERT_NEAR(hits.at(source), expected.distance, 1e-4);
            }
            const std::optional<MeshHit> closest = mesh.raycast_closest(ray);
            ASSERT_EQ(closest.has_value(), !hits.empty());
            ASSERT_EQ(mesh.raycast_any(ray), !hits.empty());
            if (!closest) continue;
            ++hit_count;
            EXPECT_EQ(closest->source,
                      std::ranges::min_element(hits, {}, [](const auto& hit) { return hit.second; })->first);
            EXPECT_LT(
                distance(to_double(closest->normal), cross_plane(corners_of(geometry, closest->source), ray).normal),
                1e-6);
        }
    }
    EXPECT_GT(hit_count, 300U);
}

TEST_P(MeshQueries, NoRaySlipsThroughAnEdgeOrAVertex) {
    for (const auto& [scale, center] : {std::pair{1.0f, Vec3{}}, {1.0f, {3000, -500, 70}}, {1e-5f, {}}, {1e7f, {}}}) {
        MeshGeometry geometry = tests::make_scan(1500);
        for (Vec3& vertex : geometry.vertices) vertex = vertex * scale + center;
        const TriangleMesh mesh = build(geometry);
        Random random(3);
        for (const auto [a, b, c] : geometry.triangles) {
            const Vec3 origin = center + to_float(random.in_cube(0.3 * scale));
            for (const float along : {0.0f, 0.5f, static_cast<float>(random.uniform())}) {
                const Vec3 target = lerp(geometry.vertices[a], geometry.vertices[b], along);
                ASSERT_TRUE(mesh.raycast_any({origin, normalize(target - origin)})) << scale;
            }
        }
    }
}

TEST_P(MeshQueries, RaysAlongGridLinesHitEveryTriangleThere) {
    const TriangleMesh mesh = build(tests::make_terrain(16, 16, 0));
    for (int x = -16; x <= 16; ++x) {
        for (int z = -16; z <= 16; ++z) {
            const MeshRay ray{{0.5f * x, 2, 0.5f * z}, {0, -1, 0}, 2};
            const std::optional<MeshHit> hit = mesh.raycast_closest(ray);
            ASSERT_TRUE(hit);
            EXPECT_EQ(hit->distance, 2);
            EXPECT_EQ(hit->normal, (Vec3{0, 1, 0}));
            EXPECT_EQ(hit->source, all_hits(mesh, ray).begin()->first);
        }
    }
    EXPECT_FALSE(mesh.raycast_any({{-9, 0, 0.3f}, {1, 0, 0}})) << "in the plane";
    EXPECT_TRUE(mesh.raycast_any({{0.2f, 0, 0.3f}, {0, 1, 0}, 0})) << "starts on the surface";
}

TEST_P(MeshQueries, AShortRayAtAHugeTriangleKeepsItsDigits) {
    MeshGeometry ground;
    tests::add_quad(ground, {-1000, -1000, -1000}, {-1000, -1000, 1000}, {1000, 1000, 1000}, {1000, 1000, -1000});
    EXPECT_NEAR(build(ground).raycast_closest({{0.3f, 0.31f, 0.7f}, {0, -1, 0}}).value().distance, 0.31f - 0.3f, 1e-8);
}

TEST_P(MeshQueries, BoxesAndSweepsFindWhatTheyTouchAndLittleElse) {
    Random random(8);
    std::size_t touched = 0;
    std::size_t reported = 0;
    for (const MeshGeometry& geometry : varied_meshes()) {
        const TriangleMesh mesh = build(geometry);
        for (int round = 0; round < 80; ++round) {
            const MeshSweep sweep = random_sweep(random);
            const std::multiset<std::uint32_t> overlapped = all_overlapped(mesh, sweep.box);
            const std::multiset<std::uint32_t> swept = all_swept(mesh, sweep);
            reported += overlapped.size() + swept.size();
            double nearest = kNever;
            for (std::uint32_t source = 0; source < geometry.triangles.size(); ++source) {
                const double touch = first_touch(corners_of(geometry, source), sweep);
                nearest = std::min(nearest, touch);
                touched += (touch == 0) + (touch < kNever);
                ASSERT_TRUE(overlapped.count(source) == 1 || (touch > 0 && !overlapped.contains(source)));
                ASSERT_TRUE(swept.count(source) == 1 || (touch == kNever && !swept.contains(source)));
            }
            double clipped = kNever;
            mesh.sweep(sweep, [&](const MeshTriangle& triangle) {
                clipped = std::min(clipped, first_touch(corners_of(geometry, triangle.source), sweep));
                return static_cast<float>(clipped);
            });
            EXPECT_NEAR(std::min(clipped, 100.0), std::min(nearest, 100.0), 1e-6);
        }
    }
    EXPECT_GT(touched, 3000U);
    EXPECT_LT(reported, touched * 3 / 2);
}

TEST_P(MeshQueries, ACapsuleSweepFindsWhatItsPointsHit) {
    const MeshGeometry geometry = tests::make_soup(2000, 0.5, 6);
    const TriangleMesh mesh = build(geometry);
    Random random(9);
    std::size_t with_capsule = 0;
    std::size_t with_box = 0;
    for (int round = 0; round < 60; ++round) {
        MeshSweep sweep = random_sweep(random);
        const Vec3 center = sweep.box.center();
        const Vec3 axis = to_float(random.in_cube(1));
        sweep.box = Aabb{center - abs(axis), center + abs(axis)}.grown(0.4f);
        with_box += all_swept(mesh, sweep).size();
        sweep.half_axis = axis;
        sweep.radius = 0.4f;
        const std::multiset<std::uint32_t> swept = all_swept(mesh, sweep);
        with_capsule += swept.size();
        for (int sample = 0; sample < 100; ++sample) {
            const Vec3 point = center + axis * std::clamp(static_cast<float>(random.uniform(-2, 2)), -1.0f, 1.0f) +
                               to_float(random.direction() * 0.4);
            for (const auto [source, distance] : all_hits(mesh, {point, sweep.direction, sweep.max_distance}))
                ASSERT_TRUE(swept.contains(source));
        }
    }
    EXPECT_LT(with_capsule, with_box * 3 / 4);
}

TEST_P(MeshQueries, TrianglesKeepTheirCornersAndMaterials) {
    MeshGeometry geometry = tests::make_scan(600);
    for (std::size_t index = 0; index < geometry.triangles.size(); ++index)
        geometry.materials.push_back(static_cast<std::uint16_t>(index * 101));
    const TriangleMesh mesh = build(geometry);
    std::size_t count = 0;
    mesh.overlap(Aabb{{}, {}}.grown(std::numeric_limits<float>::infinity()), [&](const MeshTriangle& triangle) {
        for (int corner = 0; corner < 3; ++corner)
            EXPECT_EQ(triangle.corners[corner], geometry.vertices[geometry.triangles[triangle.source][corner]]);
        EXPECT_EQ(triangle.material, geometry.materials[triangle.source]);
        return ++count, true;
    });
    EXPECT_EQ(count, geometry.triangles.size());
    const MeshHit hit = mesh.raycast_closest({{}, {0, 0, 1}}).value();
    EXPECT_EQ(hit.material, geometry.materials[hit.source]);
}

TEST_P(MeshQueries, CallbacksCanStopTheSearch) {
    const TriangleMesh mesh = build(tests::make_soup(500, 4, 1));
    int calls = 0;
    EXPECT_FALSE(mesh.raycast({{-9, 0, 0}, {1, 0, 0}}, [&](const MeshHit&) { return ++calls, kStopSearching; }));
    EXPECT_FALSE(mesh.overlap(mesh.bounds(), [&](const MeshTriangle&) { return ++calls, false; }));
    EXPECT_FALSE(
        mesh.sweep({mesh.bounds(), {1, 0, 0}, 1}, [&](const MeshTriangle&) { return ++calls, kStopSearching; }));
    EXPECT_EQ(calls, 3);
}

TEST_P(MeshQueries, SenselessQueriesFindNothing) {
    const TriangleMesh mesh = build(tests::make_scan(300));
    const Vec3 bad{tests::kNan, 0, 0};
    for (const MeshRay& ray : {MeshRay{bad, {1, 0, 0}},
                               {{}, bad},
                               {{}, {}},
                               {{}, {1, 0, 0}, tests::kNan},
                               {{}, {1, 0, 0}, -1},
                               {{3e38f, 3e38f, 0}, {0.6f, 0.8f, 0}}}) {
        EXPECT_FALSE(mesh.raycast_closest(ray));
        EXPECT_TRUE(all_hits(mesh, ray).empty());
    }
    for (const Aabb& box : {Aabb{}, {bad, {9, 9, 9}}, {{-9, 1, -9}, {9, -1, 9}}}) {
        EXPECT_TRUE(all_overlapped(mesh, box).empty());
        EXPECT_TRUE(all_swept(mesh, {box, {1, 0, 0}, 1}).empty());
    }
}

INSTANTIATE_TEST_SUITE_P(Each, MeshQueries, testing::Values(Midphase::kBvh, Midphase::kBsp));

TEST(Midphases, GiveTheSameHitsBitForBitOnEachSimdLevel) {
    Random random(2);
    for (const MeshGeometry& geometry : varied_meshes()) {
        const TriangleMesh reference = TriangleMesh::build(geometry).value();
        for (const TriangleMeshDef& def : {TriangleMeshDef{.simd = SimdLevel::kBaseline},
                                           {.midphase = Midphase::kBsp},
                                           {.midphase = Midphase::kBsp, .simd = SimdLevel::kBaseline}}) {
            const TriangleMesh mesh = TriangleMesh::build(geometry, def).value();
            for (MeshRay ray : tests::make_incoherent_rays(mesh.bounds(), 300, 4)) {
                if (random.below(2) == 0)
                    ray.direction = normalize(geometry.vertices[random.below(geometry.vertices.size())] - ray.origin);
                ASSERT_EQ(all_hits(mesh, ray), all_hits(reference, ray));
                ASSERT_EQ(mesh.raycast_closest(ray).value_or(MeshHit{}).source,
                          reference.raycast_closest(ray).value_or(MeshHit{}).source);
                if (def.midphase == Midphase::kBsp) continue;
                const MeshSweep sweep = random_sweep(random);
                ASSERT_EQ(all_swept(mesh, sweep), all_swept(reference, sweep));
                ASSERT_EQ(all_overlapped(mesh, sweep.box), all_overlapped(reference, sweep.box));
            }
        }
    }
}

TriangleMesh build_bsp(const MeshGeometry& geometry) {
    return TriangleMesh::build(geometry, {.midphase = Midphase::kBsp}).value();
}

TEST(PointInSolid, MatchesBoxesThatOverlapAndHaveACavity) {
    const Aabb first{{-4, -4, -4}, {2, 2, 2}};
    const Aabb second{{0, 0, 0}, {4, 4, 4}};
    const Aabb cavity{{-3, -3, -3}, {-1, -1, -1}};
    MeshGeometry geometry;
    tests::add_box(geometry, cavity);
    for (auto& triangle : geometry.triangles) std::swap(triangle[0], triangle[1]);
    tests::add_box(geometry, first);
    tests::add_box(geometry, second);
    const TriangleMesh mesh = build_bsp(geometry);

    // Rays from these points run exactly through the diagonals of the faces.
    for (int index = 0; index < 1000; ++index) {
        const auto coordinate = [](int digit) { return static_cast<float>(digit % 10) - 4.5f; };
        const Vec3 point{coordinate(index), coordinate(index / 10), coordinate(index / 100)};
        ASSERT_EQ(mesh.contains(point).value(),
                  (first.contains(point) || second.contains(point)) && !cavity.contains(point));
    }
    EXPECT_FALSE(mesh.contains({tests::kNan, 0, 0}).value());
}

TEST(PointInSolid, MatchesRayParityHoweverTrianglesAreWound) {
    MeshGeometry geometry = tests::make_scan(2000);
    Random random(5);
    for (int pass = 0; pass < 2; ++pass) {
        const TriangleMesh mesh = build_bsp(geometry);
        int inside = 0;
        for (int round = 0; round < 500; ++round) {
            const MeshRay ray{to_float(random.in_cube(4.5)), to_float(random.direction())};
            bool is_odd = false;
            for (std::uint32_t source = 0; source < geometry.triangles.size(); ++source) {
                const Crossing crossing = cross_plane(corners_of(geometry, source), ray);
                is_odd ^= crossing.inside > 0 && crossing.distance > 0;
            }
            ASSERT_EQ(mesh.contains(ray.origin).value(), is_odd);
            inside += is_odd;
        }
        EXPECT_GT(inside, 100);
        for (auto& triangle : geometry.triangles) std::swap(triangle[0], triangle[random.below(2)]);
    }
}

TEST(PointInSolid, NeedsAClosedMeshAndTheBsp) {
    MeshGeometry geometry = tests::make_scan(100);
    EXPECT_TRUE(TriangleMesh::build(geometry)->is_closed());
    EXPECT_FALSE(TriangleMesh::build(geometry)->contains({}).has_value());
    geometry.triangles.pop_back();
    EXPECT_FALSE(build_bsp(geometry).is_closed());
    EXPECT_FALSE(build_bsp(geometry).contains({}).has_value());
}

}  // namespace
}  // namespace physcore
