#include "formats/cooked/phys_file.h"

#include "formats/cooked/cloth.h"
#include "formats/cooked/fracture.h"
#include "physcore/math/random.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/world.h"
#include "tests/support/folders.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace formats {
namespace {

using namespace physcore;

/// Has a shape of every type, and no field at its default.
CookedAsset sample(Midphase midphase = Midphase::kBvh) {
    const std::vector<Vec3> corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const TriangleMesh mesh =
        *TriangleMesh::build({corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}, {0, 1, 0, 1}}, {midphase});
    CookedAsset asset{.name = "kit.glb#Box",
                      .source = {"kit.glb", 42, 0.01, 2, {3, 5}, {7, 8, 9}},
                      .bounds = {{2999, -1, -1}, {3001, 1, 1}},
                      .origin = {3000, 0, 0},
                      .continuous = true,
                      .filter = {"debris", {"world"}, {"player"}},
                      .mass = CookedMass{10, 0.02, {3000.25, 0, 0}, DMat3::diagonal({1, 2, 2.5}), {1, 2, 2.5}},
                      .materials = {{"Oak", {0.5f, 0.2f}}, {"Ice", {0.03f, 0, Combine::kAverage, Combine::kProduct}}},
                      .handmade = true};
    asset.shapes = {{*make_shape(Sphere{0.5f}), {{0, 5, 0}}, 1, "Ball"},
                    {*make_shape(Box{{1, 2, 3}})},
                    {*make_shape(Capsule{0.1f, 0.7f})},
                    {*make_shape(*build_convex_hull(corners))}};
    asset.art_mesh = *make_mesh_shape(mesh, asset.materials);
    return asset;
}

/// Makes the checksum right again, so that damage reaches the checks behind it.
void reseal(std::string& bytes) {
    const std::uint64_t checksum = content_hash(std::string_view(bytes).substr(0, bytes.size() - 8));
    std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
}

TEST(PhysFile, KeepsEverything) {
    for (const Midphase midphase : {Midphase::kBvh, Midphase::kBsp}) {
        const std::string bytes = *write_phys(sample(midphase));
        const std::string shifted = " " + bytes;
        const auto asset = read_phys(std::string_view(shifted).substr(1));
        ASSERT_TRUE(asset) << asset.error();
        EXPECT_EQ(*write_phys(*asset), bytes);
        EXPECT_EQ(asset->source.nodes, (std::vector<std::uint32_t>{3, 5}));
        EXPECT_EQ(asset->filter.not_collide_with[0], "player");
        EXPECT_EQ(asset->mass->center.x, 3000.25);
        EXPECT_EQ(asset->materials[1].surface, sample().materials[1].surface);
        EXPECT_EQ(asset->shapes[2].shape.capsule()->half_height, 0.7f);
        EXPECT_EQ(asset->art_mesh.mesh()->midphase(), midphase);
    }
}

TEST(PhysFile, ItsBodyStandsWhereTheArtDoes) {
    World world = *World::create();
    const BodyId body = *world.add_body(*make_body(sample()));
    EXPECT_EQ(world.state(body)->center_of_mass, (DVec3{3000.25, 0, 0}));
    const auto hit = *world.raycast({.origin = {3000, 10, 0}, .direction = {0, -1, 0}});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->distance, 4.5, 1e-5);
    EXPECT_EQ(hit->material.friction, 0.03f);
}

TEST(PhysFile, RefusesEveryCutAndEveryChangedByte) {
    const std::string bytes = *write_phys(sample());
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string changed = bytes;
        changed[at] ^= 0x10;
        ASSERT_FALSE(read_phys(changed)) << at;
        ASSERT_FALSE(read_phys(bytes.substr(0, at))) << at;
    }
}

TEST(PhysFile, DamageBehindAGoodChecksumIsRefusedOrHarmless) {
    Random random(1);
    int refused = 0;
    for (const Midphase midphase : {Midphase::kBvh, Midphase::kBsp}) {
        const std::string bytes = *write_phys(sample(midphase));
        for (int trial = 0; trial < 3000; ++trial) {
            std::string damaged = bytes;
            damaged[random.below(bytes.size())] = static_cast<char>(random.next());
            reseal(damaged);
            const auto asset = read_phys(damaged);
            refused += asset ? 0 : 1;
            if (!asset) continue;
            for (const CookedShape& part : asset->shapes) ASSERT_LT(part.material, asset->materials.size());
            if (asset->art_mesh) std::ignore = asset->art_mesh.mesh()->raycast_closest({{0.1f, 0.1f, -1}, {0, 0, 1}});
        }
    }
    EXPECT_GT(refused, 1000);
}

// The fixture is testdata's stool, cooked by the first release. It is never written again.
TEST(PhysFile, VersionOneStillOpens) {
    const auto asset = load_phys((tests::source_dir() / "tests/formats/cooked/prop_v1.phys").string());
    ASSERT_TRUE(asset) << asset.error();
    EXPECT_TRUE(asset->handmade);
    EXPECT_EQ(asset->mass->mass, 4);
    EXPECT_TRUE(asset->art_mesh.mesh()->raycast_any({{0, 2, 0}, {0, -1, 0}}));
    EXPECT_TRUE(World::create()->add_body(*make_body(*asset)));
}

// A cube of 1 m and 100 kg, halved twice by the first release. It is never written again.
TEST(PhysFile, ADestructibleOfVersionOneStillOpens) {
    const auto asset = load_phys((tests::source_dir() / "tests/formats/cooked/destructible_v1.phys").string());
    ASSERT_TRUE(asset && asset->fracture);
    const std::vector<std::uint32_t> leaves = leaf_pieces(*asset->fracture);
    ASSERT_EQ(leaves.size(), 4U);
    double mass = 0;
    for (const std::uint32_t leaf : leaves) {
        mass += asset->fracture->pieces[leaf].mass.mass;
        EXPECT_FALSE(asset->fracture->pieces[leaf].mesh.triangles.empty());
    }
    EXPECT_NEAR(mass, 100, 1e-6);
    EXPECT_GE(make_fracture_tree(*asset).value().bonds().size(), 3U);
}

// A square metre of cotton in 6 by 6 quads, hung from its top edge by the first release. It is never written again.
TEST(PhysFile, AClothOfVersionOneStillOpens) {
    const auto asset = load_phys((tests::source_dir() / "tests/formats/cooked/cloth_v1.phys").string());
    ASSERT_TRUE(asset && asset->cloth);
    const ClothModel& model = asset->cloth->model;
    EXPECT_EQ(model.particles.size(), 7U * 7);
    EXPECT_EQ(std::ranges::count(model.particles, 1.0f, &ClothParticle::weight), 7);
    EXPECT_EQ(std::ranges::count(model.springs, SpringType::kShear, &ClothSpring::type), 2 * 6 * 6);
    EXPECT_TRUE(Cloth::create(model).value().step(1.0f / 60));
}

TEST(PhysFile, ANewerVersionIsRefusedByName) {
    std::string bytes = *write_phys(sample());
    // The version is the root table's first field: follow the root offset, the table's vtable, and its first slot.
    const auto number = [&]<class T>(std::size_t at, T value) {
        std::memcpy(&value, &bytes[at], sizeof value);
        return value;
    };
    const std::int32_t root = number(0, std::int32_t{});
    bytes[root + number(root - number(root, std::int32_t{}) + 4, std::uint16_t{})] = 2;
    reseal(bytes);
    EXPECT_NE(read_phys(bytes).error().message.find("format version 2"), std::string::npos);
}

}  // namespace
}  // namespace formats
