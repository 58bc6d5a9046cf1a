#include "physcore/math/trig.h"
#include "physcore/mesh/triangle_mesh.h"
#include "tests/support/meshes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

namespace physcore {
namespace {

/// A floor tile that faces up.
void add_tile(MeshGeometry& mesh, float x0, float z0, float x1, float z1, float y = 0) {
    tests::add_quad(mesh, {x0, y, z0}, {x0, y, z1}, {x1, y, z1}, {x1, y, z0});
}

/// From which sides the edge is active: "front", "back", "both" or "none". The answer must not change with the
/// midphase, or when the mesh is turned and moved, which leaves nothing exactly flush.
std::string active_sides(const MeshGeometry& geometry, std::uint32_t source, int edge, TriangleMeshDef def = {}) {
    Random random(1);
    std::string answer;
    for (int round = 0; round < 6; ++round) {
        MeshGeometry placed = geometry;
        const DQuat turn = round < 2 ? DQuat{} : random.rotation();
        for (Vec3& vertex : placed.vertices)
            vertex = to_float(rotate(turn, to_double(vertex)) + DVec3{round < 4 ? 0.0 : 3000.0, 0, 0});
        def.midphase = round % 2 == 0 ? Midphase::kBvh : Midphase::kBsp;
        const TriangleMesh mesh = TriangleMesh::build(placed, def).value();
        mesh.overlap(mesh.bounds(), [&](const MeshTriangle& triangle) {
            if (triangle.source != source) return true;
            const std::array names{"none", "front", "back", "both"};
            const std::string name = names[(triangle.front_edges >> edge & 1) + 2 * (triangle.back_edges >> edge & 1)];
            answer = round == 0 || answer == name ? name : answer + ", then " + name;
            return false;
        });
    }
    return answer;
}

/// The tile from (-1, 0) to (0, 1). Its second triangle's edge 1 is on the Z axis.
MeshGeometry first_tile() {
    MeshGeometry mesh;
    add_tile(mesh, -1, 0, 0, 1);
    return mesh;
}

std::string seam(const MeshGeometry& mesh, const TriangleMeshDef& def = {}) { return active_sides(mesh, 1, 1, def); }

/// The first tile, and one beyond it that rises by an angle.
MeshGeometry fold(double degrees, float overhang = 0) {
    MeshGeometry mesh = first_tile();
    const auto x = static_cast<float>(trig::cos(trig::radians(degrees)));
    const auto y = static_cast<float>(trig::sin(trig::radians(degrees)));
    tests::add_quad(mesh, {0, 0, -overhang}, {0, 0, 1 + overhang}, {x, y, 1 + overhang}, {x, y, -overhang});
    return mesh;
}

TEST(EdgeFlags, ARimIsActiveAndADiagonalIsNot) {
    EXPECT_EQ(seam(first_tile()), "both");
    EXPECT_EQ(active_sides(first_tile(), 0, 2), "none");
    EXPECT_EQ(active_sides(first_tile(), 1, 0), "none");
}

TEST(EdgeFlags, AFoldIsActiveOnItsConvexSide) {
    for (const float overhang : {0.0f, 2.0f}) {
        for (const double degrees : {0.0, 4.0, -4.0}) EXPECT_EQ(seam(fold(degrees, overhang)), "none") << degrees;
        for (const double degrees : {6.0, 45.0, 90.0, 170.0}) {
            EXPECT_EQ(seam(fold(-degrees, overhang)), "front") << degrees;
            EXPECT_EQ(seam(fold(degrees, overhang)), "back") << degrees;
        }
    }
    EXPECT_EQ(seam(fold(-15), {.flat_angle = 0.3f}), "none");
}

TEST(EdgeFlags, ANeighboursWindingDoesNotMatter) {
    MeshGeometry mesh = fold(-45);
    std::swap(mesh.triangles[2][0], mesh.triangles[2][1]);
    EXPECT_EQ(seam(mesh), "front");
    EXPECT_EQ(active_sides(mesh, 2, 0), "back");
}

TEST(EdgeFlags, ADoubledFaceHidesNothing) {
    MeshGeometry mesh = first_tile();
    mesh.triangles.push_back({0, 3, 2});
    EXPECT_EQ(seam(mesh), "both");
}

TEST(EdgeFlags, ATJunctionIsFlatOnlyIfItsWholeLengthIs) {
    for (const int missing : {-1, 0, 7, 19}) {
        MeshGeometry mesh = first_tile();
        for (int index = 0; index < 20; ++index) {
            if (index != missing) add_tile(mesh, 0, 0.05f * index, 1, 0.05f * (index + 1));
        }
        EXPECT_EQ(seam(mesh), missing < 0 ? "none" : "both") << missing;
    }
}

TEST(EdgeFlags, ASliverInATJunctionChangesNothing) {
    MeshGeometry mesh = first_tile();
    add_tile(mesh, 0, 0, 1, 0.3f);
    add_tile(mesh, 0, 0.3f, 1, 1);
    mesh.triangles.push_back({3, 2, 5});
    EXPECT_EQ(seam(mesh), "none");
}

TEST(EdgeFlags, OverlappingTilesAreFlushButAStepOrGapIsNot) {
    const auto beside = [](float x, float y) {
        MeshGeometry mesh = first_tile();
        add_tile(mesh, x, -1, 2, 2, y);
        return seam(mesh);
    };
    EXPECT_EQ(beside(-0.5f, 0), "none");
    EXPECT_EQ(beside(5e-5f, 5e-5f), "none");
    EXPECT_EQ(beside(0.01f, 0), "both");
    EXPECT_EQ(beside(-0.5f, -0.01f), "both");
}

TEST(EdgeFlags, BoxesSideBySideMakeOneFloor) {
    for (const float overhang : {0.0f, 0.5f}) {
        MeshGeometry mesh = fold(-90);
        tests::add_box(mesh, {{0, -1, -overhang}, {1, 0, 1 + overhang}});
        EXPECT_EQ(seam(mesh), "none") << overhang;
    }
}

TEST(EdgeFlags, AWallThatCrossesAnEdgeLeavesItActive) {
    MeshGeometry mesh = first_tile();
    tests::add_quad(mesh, {-1, -1, 0.5f}, {1, -1, 0.5f}, {1, 1, 0.5f}, {-1, 1, 0.5f});
    EXPECT_EQ(seam(mesh), "both");
}

}  // namespace
}  // namespace physcore
