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
            if (round > 0 && answer != name) {
                answer.append(", then ").append(name);
            } else {
                answer = name;
            }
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

TEST(EdgeFlags, APavementOfUnevenSlabsIsActiveOnlyAtItsRim) {
    constexpr int kSize = 24;
    Random random(3);
    MeshGeometry pavement;
    for (int row = 0; row < kSize; ++row) {
        const auto z = static_cast<float>(row);
        for (float x = 0; x < kSize;) {
            const float next = std::min<float>(kSize, x + 0.25f * static_cast<float>(1 + random.below(12)));
            tests::add_box(pavement, {{x, -1, z}, {next, 0, z + 1}});
            x = next;
        }
    }
    for (const TriangleMeshDef& def :
         {TriangleMeshDef{}, {.midphase = Midphase::kBsp}, {.simd = SimdLevel::kBaseline}}) {
        const TriangleMesh mesh = TriangleMesh::build(pavement, def).value();
        std::size_t top_count = 0;
        mesh.overlap(mesh.bounds(), [&](const MeshTriangle& triangle) {
            if (std::ranges::any_of(triangle.corners, [](Vec3 corner) { return corner.y != 0; })) return true;
            ++top_count;
            for (int edge = 0; edge < 3; ++edge) {
                const Vec3 middle = (triangle.corners[edge] + triangle.corners[(edge + 1) % 3]) * 0.5f;
                const bool on_rim = middle.x == 0 || middle.x == kSize || middle.z == 0 || middle.z == kSize;
                EXPECT_EQ((triangle.front_edges >> edge & 1) != 0, on_rim) << triangle.source;
            }
            return true;
        });
        EXPECT_EQ(top_count, pavement.triangles.size() / 6);
    }
}

TEST(EdgeFlags, AWallThatCrossesAnEdgeLeavesItActive) {
    MeshGeometry mesh = first_tile();
    tests::add_quad(mesh, {-1, -1, 0.5f}, {1, -1, 0.5f}, {1, 1, 0.5f}, {-1, 1, 0.5f});
    EXPECT_EQ(seam(mesh), "both");
}

}  // namespace
}  // namespace physcore
