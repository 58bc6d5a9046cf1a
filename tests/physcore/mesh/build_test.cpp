#include "physcore/math/trig.h"
#include "physcore/mesh/acceleration_block.h"
#include "physcore/mesh/bsp.h"
#include "physcore/mesh/bvh.h"
#include "physcore/mesh/triangle_mesh.h"
#include "tests/support/folders.h"
#include "tests/support/meshes.h"
#include "tests/support/thread_pool.h"

#include <gtest/gtest.h>

#include <sstream>

namespace physcore {
namespace {

constexpr std::array kMidphases{Midphase::kBvh, Midphase::kBsp};

std::size_t count_triangles(const TriangleMesh& mesh) {
    std::size_t count = 0;
    mesh.overlap(mesh.bounds(), [&](const MeshTriangle&) { return ++count, true; });
    return count;
}

double bytes_per_triangle(const MeshGeometry& geometry, Midphase midphase) {
    return static_cast<double>(TriangleMesh::build(geometry, {.midphase = midphase})->byte_count()) /
           static_cast<double>(geometry.triangles.size());
}

TEST(MeshBuild, NamesWhatIsWrongWithItsInput) {
    const MeshGeometry good{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
    const auto error = [](const MeshGeometry& geometry, const TriangleMeshDef& def = {}) {
        const Result<TriangleMesh> mesh = TriangleMesh::build(geometry, def);
        return mesh ? "" : mesh.error().message;
    };
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(error({}), "the mesh has no triangles");
    EXPECT_EQ(error({good.vertices, {{0, 1, 3}}}), "triangle 0 uses vertex 3, but the mesh has 3 vertices");
    EXPECT_EQ(error({good.vertices, good.triangles, {1, 2}}), "the mesh has 1 triangles but 2 material indices");
    EXPECT_EQ(error({{{}, {nan, 0, 0}, {}}, good.triangles}), "vertex 1 is not finite");
    EXPECT_EQ(error({{{}, {}, {0, 0, -1e30f}}, good.triangles}), "vertex 2 is more than 1e8 m from the origin");
    EXPECT_EQ(error({{{}, {}, {}, {nan, 0, 0}}, good.triangles}), "") << "an unused vertex";
    EXPECT_NE(error(good, {.flat_angle = nan}), "");
    EXPECT_NE(error(good, {.midphase = Midphase{7}}), "");
}

TEST(MeshBuild, KeepsTrianglesWithoutAreaButNeverReportsThem) {
    const MeshGeometry geometry{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}},
                                {{0, 0, 0}, {0, 1, 1}, {0, 1, 2}, {0, 1, 3}}};
    for (const Midphase midphase : kMidphases) {
        const TriangleMesh mesh = TriangleMesh::build(geometry, {.midphase = midphase}).value();
        EXPECT_EQ(mesh.geometry(), geometry);
        EXPECT_EQ(count_triangles(mesh), 1U);
        EXPECT_FALSE(mesh.raycast_any({{1.5f, 0, 1}, {0, 0, -1}}));
        const MeshGeometry point{{{}}, {20, {0, 0, 0}}};
        EXPECT_FALSE(TriangleMesh::build(point, {.midphase = midphase})->raycast_any({{0, 0, 1}, {0, 0, -1}}));
    }
}

/// Shapes on which a careless builder goes quadratic or too deep.
std::vector<MeshGeometry> awkward_meshes() {
    const MeshGeometry copies{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {1500, {0, 1, 2}}};
    MeshGeometry fan{{{0, 0, 0}, {0, 0, 1}}};
    MeshGeometry book = fan;
    for (std::uint32_t index = 2; index < 1500; ++index) {
        for (MeshGeometry* mesh : {&fan, &book})
            mesh->vertices.push_back(to_float(DVec3{trig::cos(index * 0.004), trig::sin(index * 0.004), 0}));
        fan.triangles.push_back({0, index - 1, index});
        book.triangles.push_back({0, 1, index});
    }
    MeshGeometry shrinking;
    for (int step = 0; step < 300; ++step) {
        const float size = std::ldexp(1.0f + 0.2f * static_cast<float>(step % 4), 25 - step / 4);
        tests::add_box(shrinking, {{size, size, size}, Vec3{size, size, size} * 1.1f});
    }
    return {copies, fan, book, shrinking, tests::make_soup(1500, 20, 1)};
}

TEST(MeshBuild, AwkwardShapesGiveSoundTreesOfBoundedSize) {
    for (const MeshGeometry& geometry : awkward_meshes()) {
        for (const Midphase midphase : kMidphases) {
            const TriangleMesh mesh = TriangleMesh::build(geometry, {.midphase = midphase}).value();
            EXPECT_EQ(count_triangles(mesh), geometry.triangles.size());
            EXPECT_TRUE(TriangleMesh::restore(geometry, mesh.acceleration()));
            // Three listings, each with three vertices of its own, and their share of the nodes.
            EXPECT_LT(mesh.byte_count(), 200 * geometry.triangles.size());
        }
    }
}

TEST(MeshBuild, ABvhTakesAtMost24BytesATriangleEvenUnweldedAndWithMaterials) {
    const MeshGeometry scan = tests::make_scan(10'000);
    MeshGeometry soup;
    for (const auto [a, b, c] : scan.triangles) {
        const auto first = static_cast<std::uint32_t>(soup.vertices.size());
        soup.vertices.insert(soup.vertices.end(), {scan.vertices[a], scan.vertices[b], scan.vertices[c]});
        soup.triangles.push_back({first, first + 1, first + 2});
        soup.materials.push_back(3);
    }
    EXPECT_LE(bytes_per_triangle(soup, Midphase::kBvh), 24);
}

TEST(CorpusMesh, TreesStayBoundedOnARealScan) {
    const std::filesystem::path path = tests::shared_path("corpus/scans/koala.obj");
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "no corpus";
    MeshGeometry geometry;
    std::istringstream text(tests::read_text(path));
    for (std::string word; text >> word;) {
        if (word == "v") {
            Vec3& vertex = geometry.vertices.emplace_back();
            text >> vertex.x >> vertex.y >> vertex.z;
        } else if (word == "f") {
            for (std::uint32_t& index : geometry.triangles.emplace_back()) {
                text >> word;
                index = static_cast<std::uint32_t>(std::stoul(word) - 1);
            }
        }
    }
    ASSERT_GT(geometry.triangles.size(), 90'000U);
    const double bvh = bytes_per_triangle(geometry, Midphase::kBvh);
    const double bsp = bytes_per_triangle(geometry, Midphase::kBsp);
    RecordProperty("bytes_per_triangle", "BVH " + std::to_string(bvh) + ", BSP " + std::to_string(bsp));
    EXPECT_LE(bvh, 24);
    EXPECT_LE(bsp, 80);
}

TEST(MeshStorage, RestoresTheSameMesh) {
    MeshGeometry source = tests::make_scan(2000);
    tests::add_box(source, {{7, 0, 0}, {8, 1, 1}});
    source.materials.assign(source.triangles.size(), 9);
    for (const Midphase midphase : kMidphases) {
        const TriangleMesh built = TriangleMesh::build(source, {.midphase = midphase}).value();
        const MeshGeometry geometry = built.geometry();
        EXPECT_EQ(geometry.materials, source.materials);
        EXPECT_EQ(geometry.vertices.size(), source.vertices.size() - 16) << "the box's 24 vertices are 8";
        for (std::size_t index = 0; index < 3 * source.triangles.size(); ++index) {
            ASSERT_EQ(geometry.vertices[geometry.triangles[index / 3][index % 3]],
                      source.vertices[source.triangles[index / 3][index % 3]]);
        }
        const TriangleMesh restored = TriangleMesh::restore(geometry, built.acceleration()).value();
        EXPECT_EQ(restored.acceleration(), built.acceleration());
        EXPECT_EQ(restored.geometry(), geometry);
        EXPECT_TRUE(restored.is_closed());
        for (const MeshRay& ray : tests::make_incoherent_rays(built.bounds(), 200, 1)) {
            ASSERT_EQ(restored.raycast_closest(ray).value_or(MeshHit{}).distance,
                      built.raycast_closest(ray).value_or(MeshHit{}).distance);
        }
        EXPECT_EQ(TriangleMesh::restore(geometry, {midphase, 0, {1, 2, 3}})->acceleration(), built.acceleration())
            << "an old version";
    }
}

TEST(MeshStorage, RefusesABlockThatIsCutShortOrIsAnothers) {
    const MeshGeometry geometry = tests::make_scan(100);
    for (const Midphase midphase : kMidphases) {
        MeshAcceleration block = TriangleMesh::build(geometry, {.midphase = midphase})->acceleration();
        EXPECT_FALSE(TriangleMesh::restore(tests::make_scan(200), block));
        EXPECT_FALSE(TriangleMesh::restore(tests::make_scan(50), block));
        block.bytes.push_back(0);
        EXPECT_FALSE(TriangleMesh::restore(geometry, block));
        for (block.bytes.pop_back(); !block.bytes.empty();) {
            block.bytes.pop_back();
            ASSERT_FALSE(TriangleMesh::restore(geometry, block));
        }
    }
}

TEST(MeshStorage, ADamagedBlockIsRefusedOrSafe) {
    const MeshGeometry geometry = tests::make_scan(200);
    Random random(4);
    for (const Midphase midphase : kMidphases) {
        const TriangleMesh built = TriangleMesh::build(geometry, {.midphase = midphase}).value();
        const MeshAcceleration whole = built.acceleration();
        std::size_t refused = 0;
        for (std::size_t at = 0; at < whole.bytes.size(); ++at) {
            MeshAcceleration block = whole;
            block.bytes[at] ^= random.below(2) == 0 ? 1 << random.below(8) : 1 + random.below(255);
            const Result<TriangleMesh> mesh = TriangleMesh::restore(geometry, block);
            refused += !mesh;
            if (!mesh) continue;
            // A BSP's planes may now be anywhere, but a BVH's bounds come from its triangles.
            const std::size_t count = count_triangles(*mesh);
            ASSERT_TRUE(count == geometry.triangles.size() || midphase == Midphase::kBsp);
            ASSERT_TRUE(mesh->raycast_any({{}, to_float(random.direction())}) || midphase == Midphase::kBsp);
            ASSERT_EQ(mesh->contains({}).has_value(), midphase == Midphase::kBsp && mesh->is_closed());
        }
        EXPECT_GT(refused, whole.bytes.size() / 2);
    }
}

TEST(MeshStorage, RefusesALeafWithMoreVerticesThanAPacketHolds) {
    // Both have sixteen triangles, but the strip has 18 vertices and the fan 16.
    MeshGeometry strip;
    for (int index = 0; index < 18; ++index)
        strip.vertices.push_back(to_float(DVec3{0.5 * index, 1.0 * (index % 2), 0.01 * index * index}));
    MeshGeometry fan = strip;
    for (std::uint32_t index = 0; index < 16; ++index) {
        strip.triangles.push_back({index, index + 1, index + 2});
        fan.triangles.push_back({15, index % 15, (index + 1) % 15});
    }
    const MeshAcceleration one_leaf = TriangleMesh::build(fan)->acceleration();
    EXPECT_TRUE(TriangleMesh::restore(fan, one_leaf));
    EXPECT_FALSE(TriangleMesh::restore(strip, one_leaf));
    EXPECT_EQ(count_triangles(TriangleMesh::build(strip).value()), 16U);
}

TEST(MeshBuild, AMeshWithoutEdgeFlagsGivesTheSameHits) {
    const TriangleMesh full = TriangleMesh::build(tests::make_level(1000)).value();
    const MeshGeometry welded = full.geometry();
    const TriangleMesh plain = TriangleMesh::restore(welded, plan_without_edges(welded, nullptr)).value();
    for (const MeshRay& ray : tests::make_incoherent_rays(full.bounds(), 200, 1)) {
        const MeshHit expected = full.raycast_closest(ray).value_or(MeshHit{-1});
        const MeshHit found = plain.raycast_closest(ray).value_or(MeshHit{-1});
        ASSERT_EQ(std::pair(found.distance, found.source), std::pair(expected.distance, expected.source));
    }
}

TEST(MeshStorage, RefusesTreesThatAreTooDeepOrLoop) {
    const auto bvh_chain = [](int depth) {
        BvhLayout layout{.order = {0}};
        for (int node = 1; node <= depth; ++node) {
            layout.slots.push_back(node < depth ? BvhLayout::kNode : 1);
            layout.slots.resize(layout.slots.size() + kBvhWidth - 1);
        }
        return layout;
    };
    EXPECT_TRUE(is_sound(bvh_chain(kMaxBvhDepth)));
    EXPECT_FALSE(is_sound(bvh_chain(kMaxBvhDepth + 1)));

    const auto bsp_chain = [](std::uint32_t depth, BspLink last) {
        BspLayout layout{.leaf_sizes = {1}, .order = {0}};
        for (std::uint32_t node = 1; node <= depth; ++node)
            layout.nodes.push_back({{{1, 0, 0}}, {node < depth ? BspLink{node} : last, BspLink{}}});
        return layout;
    };
    EXPECT_TRUE(is_sound(bsp_chain(kMaxBspDepth, {BspLink::kLeaf})));
    EXPECT_FALSE(is_sound(bsp_chain(kMaxBspDepth + 1, {BspLink::kLeaf})));
    for (const std::uint32_t link : {0U, 2U, 3U, BspLink::kLeaf + 1}) EXPECT_FALSE(is_sound(bsp_chain(3, {link})));
}

TEST(ThreadsMesh, BuildsTheSameBytesOnAnyThreadCountAndSimdLevel) {
    // Large enough that every stage has several tasks.
    MeshGeometry large = tests::make_scan(36'000);
    Random random(1);
    for (int index = 0; index < 200; ++index) {
        const Vec3 corner = to_float(random.in_cube(5));
        tests::add_box(large, {corner, corner + Vec3{1, 1, 1}});
    }
    for (const Midphase midphase : kMidphases) {
        const MeshGeometry geometry = midphase == Midphase::kBvh ? large : tests::make_scan(9000);
        const TriangleMesh reference =
            TriangleMesh::build(geometry, {.midphase = midphase, .simd = SimdLevel::kBaseline}).value();
        for (const int threads : {1, 2, 8}) {
            const std::unique_ptr<Executor> pool = tests::make_thread_pool(threads);
            const TriangleMesh mesh =
                TriangleMesh::build(geometry, {.midphase = midphase, .executor = pool.get()}).value();
            EXPECT_TRUE(mesh.acceleration() == reference.acceleration());
            EXPECT_TRUE(mesh.geometry() == reference.geometry());
            pool->run(4, [&](std::size_t) { EXPECT_EQ(count_triangles(mesh), geometry.triangles.size()); });
        }
    }
}

}  // namespace
}  // namespace physcore
