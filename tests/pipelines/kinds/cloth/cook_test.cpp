// From art to springs, proxies, pins and colliders.

#include "physcore/math/random.h"
#include "physcore/math/trig.h"
#include "pipelines/kinds/cloth/checks/checks.h"
#include "testdata/models/garments.h"
#include "tests/pipelines/kinds/cloth/cooked_cloth.h"

#include <fmt/core.h>

#include <set>

namespace tests {
namespace {

using namespace physcore;
using formats::ClothMeshRole;
using testdata::cloth_sheet;

/// Each triangle with vertices of its own, as seams leave them, and in a random order.
testdata::Mesh shuffled_soup(testdata::Mesh mesh) {
    Random random(5);
    for (auto left = static_cast<std::uint32_t>(mesh.triangles.size()); left > 1; --left)
        std::swap(mesh.triangles[left - 1], mesh.triangles[random.below(left)]);
    testdata::Mesh soup;
    for (const auto& triangle : mesh.triangles) {
        const auto first = static_cast<std::uint32_t>(soup.vertices.size());
        for (const std::uint32_t corner : triangle) soup.vertices.push_back(mesh.vertices[corner]);
        soup.triangles.push_back({first, first + 1, first + 2});
    }
    return soup;
}

/// Moved rigidly, the particles must carry each drawn vertex to where that motion takes the source's.
void expect_art_follows(const ClothFromFile& cooked, const testdata::Mesh& art) {
    const Transform motion{{1, 2, 3}, normalize(Quat{0.1f, 0.5f, -0.3f, 0.8f})};
    std::vector<Vec3> particles = formats::rest_positions(cooked.model());
    for (Vec3& particle : particles) particle = motion * particle;
    ASSERT_EQ(cooked.asset.cloth->meshes.size(), 1U);
    const formats::ClothMesh& mesh = cooked.asset.cloth->meshes[0];
    ASSERT_EQ(mesh.source_vertices.size(), art.vertices.size());
    std::vector<Vec3> expected;
    expected.reserve(mesh.bindings.size());
    for (const std::uint32_t vertex : mesh.source_vertices) expected.push_back(motion * to_float(art.vertices[vertex]));
    for (const auto& [corners, u, v] : mesh.blends)
        expected.push_back(expected[corners[0]] * (1 - u - v) + expected[corners[1]] * u + expected[corners[2]] * v);
    const std::vector<Vec3> drawn = drawn_positions(mesh, particles);
    for (std::size_t vertex = 0; vertex < drawn.size(); ++vertex)
        ASSERT_LT(distance(drawn[vertex], expected[vertex]), 1e-4) << vertex;
}

TEST(ClothCook, ATriangulatedGridGetsExactlyTheSpringsOfAQuadGrid) {
    constexpr int kColumns = 9, kRows = 12;
    for (const auto [width, height] : {std::array{0.8, 1.1}, std::array{2.0, 0.6}, std::array{0.2, 1.5}}) {
        const testdata::Mesh soup = shuffled_soup(cloth_sheet(kColumns, kRows, width, height));
        const ClothFromFile cooked(soup);
        ASSERT_EQ(cooked.model().particles.size(), std::size_t{kColumns} * kRows);
        std::set<std::pair<std::uint32_t, std::uint32_t>> joined;
        for (const ClothSpring& spring : cooked.model().springs) {
            const Vec3 span =
                abs(cooked.model().particles[spring.a].position - cooked.model().particles[spring.b].position);
            const long across = std::lround(span.x * (kColumns - 1) / width);
            const long down = std::lround(span.y * (kRows - 1) / height);
            EXPECT_EQ(across + down, spring.type == SpringType::kStructural ? 1 : 2);
            EXPECT_EQ(across * down, spring.type == SpringType::kShear ? 1 : 0);
            EXPECT_TRUE(joined.insert(std::minmax(spring.a, spring.b)).second);
        }
        EXPECT_EQ(cooked.springs(SpringType::kStructural), (kColumns - 1) * kRows + kColumns * (kRows - 1));
        EXPECT_EQ(cooked.springs(SpringType::kShear), 2 * (kColumns - 1) * (kRows - 1));
        EXPECT_EQ(cooked.springs(SpringType::kBend), (kColumns - 2) * kRows + kColumns * (kRows - 2));
        EXPECT_NEAR(cooked.mass(), 0.2 * width * height, 1e-6);
        expect_art_follows(cooked, soup);
    }
}

TEST(ClothCook, IrregularTrianglesHangByAboutTheSameLaw) {
    testdata::Mesh sheet = cloth_sheet(13, 25, 0.5, 1);
    Random random(2);
    for (DVec3& vertex : sheet.vertices) {
        if (std::abs(vertex.x) < 0.24 && vertex.y < -0.01 && vertex.y > -0.99)
            vertex += DVec3{random.uniform(-0.012, 0.012), random.uniform(-0.012, 0.012), 0};
    }
    const ClothFromFile cooked(sheet, R"({"cloth": {"stretch": 200, "shear": 60, "tethers": false, "fade_m": 0}})");
    for (const SpringType type : {SpringType::kStructural, SpringType::kShear, SpringType::kBend})
        EXPECT_GT(cooked.springs(type), 300);
    Cloth cloth = *Cloth::create(cooked.model());
    for (int second = 0; second < 5; ++second) ASSERT_TRUE(cloth.step(1));
    double extension = 0;
    for (std::size_t index = 0; index < cloth.positions().size(); ++index) {
        if (cooked.model().particles[index].position.y == -1) extension += (-cloth.positions()[index].y - 1) / 13;
    }
    // Hooke's w L^2 / (2 Y). Crooked threads straighten, so it gives a little more.
    const double hooke = 0.2 * 9.81 / (2 * 200);
    EXPECT_NEAR(extension, hooke, 0.25 * hooke);
}

TEST(ClothCook, PresetsAndSettingsGiveTheMass) {
    const std::pair<const char*, double> cases[] = {{R"({"cloth.preset": "silk"})", 0.06},
                                                    {R"({"cloth.preset": "leather"})", 0.9},
                                                    {R"({"cloth.preset": "denim", "cloth.density": 0.2})", 0.2},
                                                    {R"({"mass.kg": 3})", 1.5}};
    for (const auto& [settings, density] : cases)
        EXPECT_NEAR(ClothFromFile(cloth_sheet(8, 8, 2, 1), settings).mass(), 2 * density, 1e-5) << settings;
    const testdata::Mesh fine = cloth_sheet(21, 21);
    EXPECT_TRUE(ClothFromFile(fine).model().hinges.empty());
    EXPECT_FALSE(ClothFromFile(fine, R"({"cloth.preset": "leather"})").model().hinges.empty());
}

TEST(ClothCook, SpringsComeInLongRunsThatShareNoParticle) {
    const ClothFromFile cooked(cloth_sheet(30, 30));
    std::size_t runs = 1;
    std::set<std::uint32_t> taken;
    for (const ClothSpring& spring : cooked.model().springs) {
        if (taken.contains(spring.a) || taken.contains(spring.b)) {
            taken.clear();
            ++runs;
        }
        taken.insert({spring.a, spring.b});
    }
    // Four springs of each type meet at a particle, and greedy colouring needs at most 2 * 4 - 1.
    EXPECT_LE(runs, 3U * 7);
}

TEST(ClothCook, ArtThatCannotBeSimulatedIsBoundToOneSheet) {
    const testdata::Mesh plain = cloth_sheet(10, 10);
    testdata::Mesh mirrored = plain;
    for (DVec3& vertex : mirrored.vertices) vertex.x = -vertex.x;
    const std::tuple<const char*, testdata::Mesh, const char*> cases[] = {
        {"dense", cloth_sheet(40, 40), "cloth.proxy"},
        {"coarse", cloth_sheet(2, 2), "cloth.coarse"},
        {"double-sided", testdata::merged({plain, flipped(plain)}), "cloth.proxy"},
        {"cut the other way behind", testdata::merged({plain, mirrored}), "cloth.proxy"},
        {"lined", testdata::merged({plain, flipped(moved(plain, {0, 0, -0.002}))}), "cloth.proxy"},
        {"thick", testdata::thick_cloth_sheet(10, 10, 0.01), "cloth.proxy"}};
    for (const auto& [name, art, rule] : cases) {
        SCOPED_TRACE(name);
        const ClothFromFile cooked(art, R"({"cloth.max_particles": 500})");
        EXPECT_TRUE(cooked.raises(rule));
        EXPECT_GE(cooked.model().particles.size(), 100U);
        EXPECT_LE(cooked.model().particles.size(), 500U);
        EXPECT_NEAR(cooked.mass(), 0.2, 0.002);
        EXPECT_GE(cooked.pins().size(), 10U);
        for (const Vec3 pin : cooked.pins()) EXPECT_NEAR(pin.y, 0, 1e-5);
        expect_art_follows(cooked, art);
    }
    EXPECT_TRUE(ClothFromFile(plain).report.findings.empty());
}

TEST(ClothCook, ALowPolyFlagIsRefinedOnlyAsFarAsItNeedsToFold) {
    const ClothFromFile cooked(cloth_sheet(2, 3, 1.5, 3));
    // Eight cells fold, and `cloth.coarse` asks for as many. That makes 9 by 17 points.
    EXPECT_GE(cooked.model().particles.size(), 9U * 17);
    EXPECT_LE(cooked.model().particles.size(), 300U);
    EXPECT_LE(cooked.asset.cloth->meshes[0].triangles.size(), 1200U);
}

TEST(SlowClothCook, NoGarmentKeepsAShortSpringOrLosesItsWeightOrItsLook) {
    for (const testdata::Mesh& art : {testdata::dense_skirt(), testdata::pleated_dress(), testdata::uneven_skirt()}) {
        const ClothFromFile cooked(art);
        double area = 0;
        for (const auto& [a, b, c] : art.triangles)
            area += length(cross(art.vertices[b] - art.vertices[a], art.vertices[c] - art.vertices[a])) / 2;
        EXPECT_NEAR(cooked.mass(), 0.2 * area, 1e-3 * area);
        for (const ClothSpring& spring : cooked.model().springs) {
            if (spring.type == SpringType::kStructural) ASSERT_GT(spring.length, 0.01);
        }
        expect_art_follows(cooked, art);
    }
}

TEST(ClothCook, LayersAreDrawnApartAndNoFartherThanTheyCrossed) {
    const testdata::Mesh art = testdata::double_skirt(0.03);
    const ClothFromFile cooked(art);
    const formats::ClothMesh& mesh = cooked.asset.cloth->meshes.at(0);
    const std::vector<Vec3> drawn = drawn_positions(mesh, formats::rest_positions(cooked.model()));
    EXPECT_TRUE(pipelines::cloth::crossing_triangles(drawn, mesh.triangles).empty());
    std::vector<Vec3> modelled;
    double farthest = 0;
    for (const std::uint32_t vertex : mesh.source_vertices) {
        farthest = std::max(farthest, distance(art.vertices[vertex], to_double(drawn[modelled.size()])));
        modelled.push_back(to_float(art.vertices[vertex]));
    }
    EXPECT_GT(pipelines::cloth::crossing_triangles(modelled, mesh.triangles).size(), 50U);
    // At its hem the overskirt comes in to 28 cm, where the other is at 29.7 cm.
    EXPECT_LT(farthest, 0.297 - 0.28);
}

TEST(ClothCook, AStandInFillsATubeAndTouchesNothing) {
    const ClothFromFile cooked(testdata::sleeve());
    const pipelines::cloth::StandIn form = pipelines::cloth::fit_stand_in(*cooked.asset.cloth);
    ASSERT_FALSE(form.empty());
    // The tube is 65 cm long, and its radius from 5 to 6 cm.
    const auto& [radius, half_height] = std::get<Capsule>(form[0].shape);
    EXPECT_GT(radius, 0.03);
    EXPECT_GT(half_height, 0.25);
    const std::vector<Vec3> rest = formats::rest_positions(cooked.model());
    EXPECT_EQ(pipelines::cloth::measure_penetration(cooked.model(), cooked.asset.cloth->meshes, rest, form).value, 0);
}

TEST(ClothCook, RodsAndRingsStayPutAndButtonsRide) {
    testdata::Model model = testdata::curtains();
    model.push_back({"Stud", moved(testdata::sphere(0.02, 8), {0.42, 1, 0.01})});
    const ClothFromFile cooked(model);
    EXPECT_TRUE(cooked.raises("cloth.rigid"));
    EXPECT_EQ(cooked.model().particles.size(), 2U * 17 * 27);
    EXPECT_EQ(cooked.pins().size(), 2U * 17);
    ASSERT_EQ(cooked.asset.cloth->meshes.size(), 5U);
    for (const formats::ClothMesh& mesh : cooked.asset.cloth->meshes) {
        const bool is_panel = mesh.node_name == "Left" || mesh.node_name == "Right";
        const ClothMeshRole rigid = mesh.node_name == "Stud" ? ClothMeshRole::kRiding : ClothMeshRole::kFixed;
        EXPECT_EQ(mesh.role, is_panel ? ClothMeshRole::kFabric : rigid) << mesh.node_name;
    }
}

TEST(ClothCook, AThickOrDomedOrnamentIsRigidAndItsFlatTwinBends) {
    const auto plate = [](double side, double thickness) {
        return moved(testdata::box({side, side, thickness}), {0, -1, 0.002 + thickness / 2});
    };
    // A shell that bulges in the middle, or like a pocket at its top edge.
    const auto shell = [](double rise, bool gapes) {
        testdata::Mesh mesh = cloth_sheet(9, 9, 0.6, 0.6);
        for (DVec3& v : mesh.vertices) {
            const double along = gapes ? 1 + v.y / 0.6 : -v.y * (v.y + 0.6) / 0.09;
            v = {v.x, v.y - 0.7, 0.002 + rise * (1 - v.x * v.x / 0.09) * along};
        }
        return mesh;
    };
    const std::tuple<const char*, testdata::Mesh, ClothMeshRole> cases[] = {
        {"shield", plate(0.7, 0.06), ClothMeshRole::kFixed},   {"brooch", plate(0.3, 0.025), ClothMeshRole::kRiding},
        {"emblem", plate(0.7, 0.004), ClothMeshRole::kFabric}, {"patch", plate(0.15, 0.01), ClothMeshRole::kFabric},
        {"dome", shell(0.12, false), ClothMeshRole::kFixed},   {"print", shell(0, false), ClothMeshRole::kFabric},
        {"pocket", shell(0.12, true), ClothMeshRole::kFabric}};
    for (const auto& [name, ornament, role] : cases) {
        SCOPED_TRACE(name);
        const ClothFromFile cooked(testdata::Model{{"A", cloth_sheet(11, 21, 1, 2)}, {"B", ornament}});
        ASSERT_EQ(cooked.asset.cloth->meshes.size(), 2U);
        for (const formats::ClothMesh& mesh : cooked.asset.cloth->meshes)
            EXPECT_EQ(mesh.role, mesh.node_name == "A" ? ClothMeshRole::kFabric : role);
        EXPECT_EQ(std::ranges::count(cooked.pins(), 0.0f, &Vec3::y), 11);
        EXPECT_EQ(std::ranges::any_of(cooked.pins(), [](Vec3 pin) { return pin.y < -0.9; }),
                  role == ClothMeshRole::kFixed);
        for (const Vec3 pin : cooked.pins()) EXPECT_GT(pin.y, -1.5);
    }
}

TEST(ClothPins, AutoTakesTheTopEdgeAPoleOrTheShoulders) {
    const ClothFromFile skirt(testdata::skirt());
    ASSERT_EQ(skirt.pins().size(), 24U);
    for (const Vec3 pin : skirt.pins()) EXPECT_NEAR(pin.y, 0, 1e-6);

    const ClothFromFile flag(testdata::Model{{"A", cloth_sheet(12, 8, 1.2, 0.8)},
                                             {"B", moved(testdata::cylinder(0.02, 3), {-0.62, -2.9, 0})}});
    ASSERT_EQ(flag.pins().size(), 8U);
    for (const Vec3 pin : flag.pins()) EXPECT_NEAR(pin.x, -0.6, 1e-6);

    // A neck, shoulders that slope gently, and a body that hangs from them.
    std::vector<testdata::Point> profile;
    for (int step = 12; step > 0; --step) profile.push_back({0.25, -0.04 - 0.05 * step});
    profile.insert(profile.end(), {{0.25, -0.04}, {0.2, -0.02}, {0.15, -0.01}, {0.1, 0}});
    const ClothFromFile tunic(lathe(profile, 24));
    EXPECT_GE(tunic.pins().size(), 3U * 24);
    for (const Vec3 pin : tunic.pins()) EXPECT_GT(pin.y, -0.05);
}

TEST(ClothPins, ComeFromPaint) {
    const testdata::Mesh sheet = cloth_sheet(9, 9);
    std::string obj;
    for (const DVec3 v : sheet.vertices)
        obj += fmt::format("v {} {} 0 {} 0 0\n", v.x, v.y, v.x == -0.5 ? 1.0 : v.x == -0.375 ? 0.5 : 0.0);
    for (const auto& [a, b, c] : sheet.triangles) obj += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    const ClothFromFile cooked("cloth/flag.obj", obj);
    for (const ClothParticle& particle : cooked.model().particles) {
        const float x = particle.position.x;
        EXPECT_NEAR(particle.weight, x == -0.5f ? 1 : x == -0.375f ? 0.5 : 0, 0.01) << x;
    }
}

TEST(ClothPins, WeightsAndTethersGoByTheWayAlongTheCloth) {
    // A strip bent into a hairpin, whose free end is beside the pinned one.
    testdata::Mesh strip = cloth_sheet(4, 41, 0.15, 2);
    for (DVec3& v : strip.vertices) {
        if (v.y < -1.001) v = {v.x, -2.05 - v.y, 0.05};
    }
    const ClothFromFile cooked(strip, R"({"cloth.pin_region": [[-1, 0, -0.01], [1, 1, 0.01]], "cloth.fade_m": 0.5})");
    ASSERT_EQ(cooked.pins().size(), 4U);
    ASSERT_EQ(cooked.model().tethers.size(), 4U * 40);
    for (const ClothTether& tether : cooked.model().tethers) {
        const ClothParticle& particle = cooked.model().particles[tether.particle];
        const double way = particle.position.z == 0 ? -particle.position.y : 2.05 + particle.position.y;
        const double left = std::max(0.0, 1 - way / 0.5);
        EXPECT_NEAR(tether.length, 1.005 * way, 1e-4);
        EXPECT_NEAR(particle.weight, left * left * (3 - 2 * left), 1e-4);
    }
}

TEST(ClothRig, AnArmThatAClipTakesThroughThePinsIsSlimmed) {
    const auto arm_radius = [](DVec3 shift) {
        testdata::Character character = testdata::caped_person();
        character.clips = {{"reach", {{character.bone("upper_arm.R"), {{0}, {1, {}, shift}}}}}};
        const ClothFromFile cooked(character);
        for (const auto& [bone, collider] : cooked.asset.cloth->colliders) {
            if (cooked.asset.cloth->bones[bone].name == "upper_arm.R") return std::get<Capsule>(collider.shape).radius;
        }
        return 0.0f;
    };
    // It is modelled 48 mm thick. The cape's right corner is 14 cm behind the shoulder.
    const float whole = arm_radius({});
    EXPECT_NEAR(whole, 0.048, 0.01);
    EXPECT_EQ(arm_radius({0, 0, 0.2}), whole);
    EXPECT_LT(arm_radius({0, -0.07, -0.2}), 0.9 * whole);
}

TEST(ClothRig, ACapeIsAnAssetThatUsesItsCharactersRig) {
    testdata::Character by_material = testdata::caped_person();
    by_material.parts.back().node.name = "Back";
    const std::pair<testdata::Character, const char*> cases[] = {
        {testdata::caped_person(), "{}"},
        {testdata::caped_person(), R"({"cloth.pin_bones": ["ch*"]})"},
        {by_material, R"({"cloth.parts": ["wool"]})"}};
    for (const auto& [character, settings] : cases) {
        SCOPED_TRACE(settings);
        const ClothFromFile cooked(character, settings);
        ASSERT_EQ(cooked.report.kind, "cloth");
        EXPECT_TRUE(cooked.report.source.ends_with("#Cape") || cooked.report.source.ends_with("#wool"));
        ASSERT_EQ(cooked.pins().size(), 9U);
        const formats::CookedCloth& cloth = *cooked.asset.cloth;
        EXPECT_GE(cloth.colliders.size(), 10U);

        std::vector<Transform> pose = rest_pose(cloth);
        const auto chest = std::ranges::find(cloth.bones, "chest", &formats::ClothBone::name) - cloth.bones.begin();
        pose.at(chest).position.x += 1;
        const std::vector<Vec3> targets = cloth_targets(cloth, pose);
        for (std::size_t index = 0; index < targets.size(); ++index) {
            const Vec3 rest = cloth.model.particles[index].position;
            EXPECT_NEAR(targets[index].x - rest.x, std::max(0.0, 1 - (1.45 - rest.y) / 0.2), 0.01);
        }
    }
}

}  // namespace
}  // namespace tests
