// What the cook makes of a destructible, as a user gets it.

#include "formats/cooked/fracture.h"
#include "formats/cooked/phys_file.h"
#include "tests/cli/studio.h"

#include <fmt/core.h>

#include <algorithm>

namespace tests {
namespace {

using physcore::Vec3;

class Cutting : public Studio {
protected:
    formats::AssetReport cook(const std::string& options = "", int expected_status = 0) const {
        const Outcome outcome = physcook("cook art -o out --no-cache --set kind=destructible " + options);
        EXPECT_EQ(outcome.status, expected_status) << outcome.text;
        return report().assets.at(0);
    }

    formats::AssetReport cook(const testdata::Model& model, const std::string& options = "", int status = 0) const {
        put("thing.glb", model);
        return cook(options, status);
    }

    [[nodiscard]] formats::CookedAsset cooked(const std::string& name = "thing.glb") const {
        return formats::load_phys((folder_.path() / "out/assets" / (name + ".phys")).string()).value();
    }
};

/// A unit cube at `x` whose UVs are (x + z, y), with round normals. Its top has a material of its own.
std::string painted_cube(double x) {
    std::string text = "mtllib paint.mtl\n";
    for (int corner = 0; corner < 8; ++corner) {
        const int right = corner & 1, up = corner >> 1 & 1, front = corner >> 2;
        text += fmt::format("v {} {} {}\nvt {} {}\nvn {} {} {}\n", x + right, up, front, right + front, up, right - 0.5,
                            up - 0.5, front - 0.5);
    }
    const int faces[6][4] = {{3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}, {1, 2, 6, 5}, {1, 3, 4, 2}, {5, 6, 8, 7}};
    for (int face = 0; face < 6; ++face) {
        text += face == 0 ? "usemtl lid\nf" : "usemtl side\nf";
        for (const int corner : faces[face]) text += fmt::format(" {0}/{0}/{0}", corner);
        text += "\n";
    }
    return text;
}

void expect_cut_face(const formats::PieceMesh& mesh, const std::array<std::uint32_t, 3>& triangle, double uv_scale) {
    const auto& [a, b, c] = triangle;
    const Vec3 area = cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    if (length(area) < 1e-4f) return;
    const auto uv = [&](std::uint32_t vertex) { return Vec3{mesh.uvs[vertex][0], -mesh.uvs[vertex][1], 0}; };
    // Not mirrored, and stretched only by the slope of the bumps, which stays under 35 degrees.
    const double density = cross(uv(b) - uv(a), uv(c) - uv(a)).z / length(area) / (uv_scale * uv_scale);
    EXPECT_GT(density, 0.8);
    EXPECT_LT(density, 1.01);
    EXPECT_GT(dot(mesh.normals[a], normalize(area)), 0.8f);
}

TEST_F(Cutting, PiecesKeepTheArtsLooksAndGetAnInterior) {
    put("paint.mtl", "newmtl lid\nKd 1 0 0\nnewmtl side\nKd 0 1 0\n");
    put("cube.obj", painted_cube(500));
    cook("--set fracture.uv_scale=2 --set fracture.interior_material=rubble");
    const formats::CookedAsset asset = cooked("cube.obj");
    EXPECT_EQ(asset.fracture->interior_material, "rubble");
    double skin = 0;
    for (const formats::CookedPiece& piece : asset.fracture->pieces) {
        const formats::PieceMesh& mesh = piece.mesh;
        for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
            if (mesh.materials[t] == formats::kInteriorMaterial) {
                expect_cut_face(mesh, mesh.triangles[t], 2);
                continue;
            }
            const auto& [a, b, c] = mesh.triangles[t];
            skin += length(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a])) / 2;
            bool on_top = true;
            for (const std::uint32_t vertex : mesh.triangles[t]) {
                const physcore::DVec3 point =
                    asset.origin + to_double(mesh.positions[vertex]) - physcore::DVec3{500, 0, 0};
                on_top = on_top && point.y > 1 - 1e-6;
                ASSERT_NEAR(mesh.uvs[vertex][0], point.x + point.z, 1e-5);
                ASSERT_NEAR(mesh.uvs[vertex][1], 1 - point.y, 1e-5);
                ASSERT_LT(distance(to_double(mesh.normals[vertex]), normalize(point - physcore::DVec3{0.5, 0.5, 0.5})),
                          1e-5);
            }
            ASSERT_EQ(asset.fracture->art_materials.at(mesh.materials[t]), on_top ? "lid" : "side");
        }
    }
    EXPECT_NEAR(skin, 6, 1e-4);
    EXPECT_LT(distance(asset.fracture->pieces[0].mass.center, asset.mass->center), 1e-9);
}

TEST_F(Cutting, LeavesExportAsObj) {
    EXPECT_EQ(
        metric<std::int64_t>(
            cook(model_of(block()), "--set fracture.levels=[2,3] --set fracture.interior_material=interior"), "pieces"),
        6);
    for (const std::string part : {"fracture-render", "fracture-physics"}) {
        ASSERT_EQ(physcook("export out/assets/thing.glb.phys --to obj -o leaves.obj --part " + part).status, 0);
        const std::string text = text_of("leaves.obj");
        int objects = 0;
        for (std::size_t at = 0; (at = text.find("\no piece_", at + 1)) != std::string::npos;) ++objects;
        EXPECT_EQ(objects, 6) << part;
        EXPECT_EQ(text.find("\nusemtl interior\n") != std::string::npos, part == "fracture-render");
    }
    cook("--set kind=prop");
    EXPECT_TRUE(
        physcook("export out/assets/thing.glb.phys --to obj -o leaves.obj --part fracture-render").says("no part"));
}

TEST_F(Cutting, VisualArtGoesWholeWithTheNearestPiece) {
    testdata::Model model = model_of(block({4, 1, 1}));
    model.push_back(
        {"Knob", testdata::box({0.2, 0.2, 0.2}, {1.5, 1.1, 0}), {"brass"}, {}, R"({"physcook":{"role":"visual"}})"});
    cook(model, "--set fracture.levels=2");
    const formats::CookedAsset asset = cooked();
    const auto& names = asset.fracture->art_materials;
    const auto brass = std::ranges::find(names, "brass") - names.begin();
    for (const formats::CookedPiece& piece : asset.fracture->pieces) {
        EXPECT_EQ(std::ranges::count(piece.mesh.materials, brass),
                  piece.parent == 0 && piece.mass.center.x > 0 ? 12 : 0);
    }
}

TEST_F(Cutting, OnlyWhatIsAskedOrStaticIsAnchored) {
    const auto anchored_area = [&](const std::string& options, Vec3 side) {
        cook(model_of(block({2, 1, 1.5})), "--set fracture.levels=4 --set fracture.roughness=0 " + options);
        const formats::CookedAsset asset = cooked();
        double area = 0;
        for (const formats::CookedBond& bond : asset.fracture->bonds) {
            EXPECT_GT(bond.strength, 0);
            if (bond.b < 0) area += bond.area * dot(bond.normal, side);
        }
        return area;
    };
    EXPECT_EQ(anchored_area("", {0, -1, 0}), 0);
    EXPECT_NEAR(anchored_area("--set body.motion=static", {0, -1, 0}), 3, 1e-3);
    EXPECT_NEAR(anchored_area("--set fracture.anchors=right", {1, 0, 0}), 1.5, 1e-3);
}

TEST_F(Cutting, SliversAreReportedAndSoundPiecesAreNot) {
    const formats::AssetReport sound = cook(model_of(block()));
    EXPECT_FALSE(find(sound, "fracture.sliver"));
    EXPECT_FALSE(find(sound, "fracture.budget"));
    EXPECT_EQ(alarms(cook(model_of(block({0.02, 0.02, 0.02})), "--set fracture.levels=64")), "fracture.sliver");

    const testdata::Mesh wire = testdata::box({3, 0.02, 0.02}, {0, 0.01, 1});
    const formats::AssetReport wired =
        cook(model_of(testdata::merged({block({0.5, 0.3, 0.3}), wire})), "--set fracture.levels=2");
    ASSERT_EQ(alarms(wired), "fracture.sliver");
    EXPECT_NEAR(find(wired, "fracture.sliver")->position->z, 1, 1e-6);

    const testdata::Mesh speck = testdata::box({0.02, 0.02, 0.02}, {0.6, 0.5, 0});
    const formats::AssetReport specked = cook(model_of(testdata::merged({block(), speck})));
    ASSERT_TRUE(find(specked, "fracture.sliver"));
    EXPECT_EQ(alarms(specked), "");
    EXPECT_EQ(metric<std::int64_t>(specked, "pieces"), 16);
}

TEST_F(Cutting, TheBudgetIsKeptOrReported) {
    const formats::AssetReport within = cook(model_of(block()), "--set fracture.max_triangles=3000");
    EXPECT_FALSE(find(within, "fracture.budget"));
    EXPECT_LE(metric<std::int64_t>(within, "piece_triangles"), 3012);
    EXPECT_EQ(alarms(cook("--set fracture.max_triangles=50")), "fracture.budget");
}

TEST_F(Cutting, BadSettingsAreRefusedByName) {
    const formats::AssetReport many = cook(model_of(block()), "--set fracture.levels=[200,200]", 1);
    ASSERT_TRUE(find(many, "import.settings"));
    EXPECT_NE(find(many, "import.settings")->message.find("fracture.levels"), std::string::npos);
    EXPECT_TRUE(find(cook("--set fracture.grain=[0,0,0]", 1), "import.settings"));
    EXPECT_TRUE(find(cook("--set fracture.grain=[0,1,0] --set fracture.levels=2"), "import.ignored"));
    for (const std::string levels : {"[]", "[0]", "[2.5]", "many"}) {
        const Outcome outcome = physcook("cook art -o out --set 'fracture.levels=" + levels + "'");
        EXPECT_EQ(outcome.status, 2) << levels;
        EXPECT_TRUE(outcome.says("fracture.levels must be a list of whole numbers")) << outcome.text;
    }
}

}  // namespace
}  // namespace tests
