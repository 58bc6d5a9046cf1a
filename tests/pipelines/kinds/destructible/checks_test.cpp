#include "pipelines/kinds/destructible/checks/checks.h"

#include "formats/cooked/phys_file.h"
#include "physcore/fracture/fracture_system.h"
#include "pipelines/kinds/destructible/cook/steps.h"
#include "tests/pipelines/kinds/destructible/bricks.h"
#include "tests/pipelines/simulate/scenes.h"

#include <algorithm>

namespace tests {
namespace {

using formats::CookedAsset;
using formats::CookedFracture;

CookedAsset edited(CookedAsset asset, const std::function<void(CookedFracture&)>& edit) {
    auto fracture = std::make_shared<CookedFracture>(*asset.fracture);
    edit(*fracture);
    asset.fracture = fracture;
    return asset;
}

CookedAsset with_auto_strength(const CookedAsset& asset) {
    return edited(asset, [&](CookedFracture& fracture) {
        must(pipelines::destructible::set_bond_strengths(asset, fracture, formats::Settings{},
                                                         std::vector<bool>(fracture.pieces.size())));
    });
}

/// The rules that the three scenarios raise, with spaces between.
std::string rules_raised(const CookedAsset& asset) {
    std::string rules;
    for (pipelines::Scenario* scenario :
         {pipelines::destructible::rest_destructible, pipelines::destructible::strike_destructible,
          pipelines::destructible::shatter_destructible}) {
        const pipelines::ScenarioResult result = must(scenario(asset, {}));
        for (const formats::Finding& finding : result.findings) {
            rules += (rules.empty() ? "" : " ") + finding.rule;
            EXPECT_TRUE(finding.position && asset.bounds.grown(0.1).contains(*finding.position)) << finding.rule;
        }
    }
    return rules;
}

TEST(FractureChecks, SoundBricksRaiseNothing) {
    EXPECT_EQ(rules_raised(Bricks{.strength = 2000}.asset()), "");
    EXPECT_EQ(rules_raised(Bricks{{3, 3, 1}, 2000, Anchors::kBottom}.asset()), "");
}

TEST(FractureChecks, WeakBondsCollapse) {
    EXPECT_EQ(rules_raised(Bricks{.strength = 2}.asset()), "fracture.collapses");
    const CookedAsset shelf = Bricks{{5, 1, 1}, 2000, Anchors::kLeft}.asset();
    const auto findings = must(pipelines::destructible::rest_destructible(shelf, {})).findings;
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_LT(distance(findings[0].position.value_or(DVec3{}), {0, 0.1, 0.1}), 1e-6) << "it tears at the wall";
    EXPECT_EQ(rules_raised(with_auto_strength(shelf)), "");
}

TEST(FractureChecks, StrongBondsAreUnbreakable) {
    EXPECT_EQ(rules_raised(Bricks{.strength = 1e7f}.asset()), "fracture.unbreakable");
}

TEST(FractureChecks, PiecesThatOverlapExplode) {
    const CookedAsset swollen = edited(Bricks{.strength = 2000}.asset(), [](CookedFracture& fracture) {
        for (const std::uint32_t leaf : formats::leaf_pieces(fracture))
            fracture.pieces[leaf].shapes[0].shape = cube(0.125f);
    });
    EXPECT_EQ(rules_raised(swollen), "fracture.explodes");
}

TEST(FractureChecks, DebrisThatSlidesForEverNeverSettles) {
    // Two balls, one not quite on the other.
    CookedAsset ice = edited(Bricks{{1, 2, 1}}.asset(), [](CookedFracture& fracture) {
        fracture.pieces[1].shapes[0].shape = ball(0.1f);
        fracture.pieces[2].shapes[0] = {ball(0.1f), {{0.12f, 0.3f, 0.1f}}};
        fracture.pieces[2].mass.center.x = 0.12;
    });
    EXPECT_TRUE(must(pipelines::destructible::shatter_destructible(ice, {})).findings.empty());
    ice.materials[0].surface.friction = 0;
    const auto findings = must(pipelines::destructible::shatter_destructible(ice, {})).findings;
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].severity, formats::Severity::kWarning);
}

TEST(FractureChecks, TheReportGetsALayerForEachLevelAndARisingPlot) {
    const CookedAsset asset = Bricks{.strength = 2000}.asset();
    std::vector<std::size_t> counts;
    for (const formats::Layer& layer : must(pipelines::destructible::rest_destructible(asset, {})).visuals.layers) {
        if (layer.group.empty()) continue;
        counts.push_back(layer.parts.size());
        for (const formats::Part& part : layer.parts) EXPECT_GT(length(part.explode), 0.05);
    }
    EXPECT_EQ(counts, (std::vector<std::size_t>{2, 4, 8}));
    const auto points =
        must(pipelines::destructible::strike_destructible(asset, {})).visuals.plots.at(0).curves.at(0).points;
    EXPECT_EQ(points.front()[1], 1);
    EXPECT_EQ(points.back()[1], 8);
}

TEST(FractureChecks, TheLadderMeasuresTheBlowAndNotTheBallsWeight) {
    // The shelf is struck from above. Its own weight takes 83% of its strength, and the ball's would take as much.
    constexpr float kStrength = 20'500;
    const CookedAsset shelf = Bricks{{12, 1, 1}, kStrength, Anchors::kLeft}.asset();
    ASSERT_TRUE(must(pipelines::destructible::rest_destructible(shelf, {})).findings.empty());
    const auto points =
        must(pipelines::destructible::strike_destructible(shelf, {})).visuals.plots.at(0).curves.at(0).points;
    for (const auto& [impulse, pieces] : points) {
        // No piece comes free with less than one bond takes.
        if (impulse < kStrength * kBlowSeconds) EXPECT_EQ(pieces, 1) << impulse;
    }
    EXPECT_LT(points.front()[0], kStrength * kBlowSeconds);
    EXPECT_GT(points.back()[1], 1);
}

TEST(BondStrength, AWallKnocksAPieceOffAtTheBreakSpeed) {
    const FractureTree tree = must(formats::make_fracture_tree(with_auto_strength(Bricks{}.asset())));
    for (const float speed : {2.9f, 3.1f}) {
        Scene scene(kSpace);
        scene.add_floor({.restitution = 0});
        FractureSystem system;
        const DestructibleId id =
            must(system.add(scene.world, tree, {.pose = {{0, 0.01, 0}}, .linear_velocity = {0, -speed, 0}}));
        scene.run(0.1, [&] { must(system.update(scene.world)); });
        EXPECT_EQ(system.fragments(id).size() > 1, speed > 3) << speed;
    }
}

TEST(BondStrength, ASlenderPostCanAlsoLieAcrossAGap) {
    const FractureTree tree = must(formats::make_fracture_tree(with_auto_strength(Bricks{{1, 32, 1}}.asset())));
    Scene scene;
    for (const double x : {-0.01, -6.39}) scene.add_static(box({0.005f, 0.5f, 0.5f}), {{x, -0.5, 0}});
    FractureSystem system;
    const DestructibleId id = must(system.add(scene.world, tree, {.pose = {{}, axis_angle(DVec3{0, 0, 1}, kPi / 2)}}));
    scene.run(0.5, [&] { must(system.update(scene.world)); });
    EXPECT_EQ(system.fragments(id).size(), 1U);
    EXPECT_GT(std::ranges::max(system.peak_strains(id)), 0.1) << "and is no stronger than that needs";
}

TEST(BondStrength, IslandsAreGluedToTheirNearestNeighbours) {
    const CookedAsset loose =
        edited(Bricks{{4, 1, 1}}.asset(), [](CookedFracture& fracture) { fracture.bonds.clear(); });
    const CookedAsset glued = with_auto_strength(loose);
    ASSERT_EQ(glued.fracture->bonds.size(), 3U);
    for (const formats::CookedBond& bond : glued.fracture->bonds) {
        const auto& pieces = glued.fracture->pieces;
        EXPECT_NEAR(distance(pieces[bond.a].mass.center, pieces[bond.b].mass.center), Bricks::kSide, 1e-9);
    }
    EXPECT_EQ(rules_raised(glued), "");
}

TEST(FractureFile, ComesBackByteForByte) {
    const std::string bytes = must(formats::write_phys(Bricks{.anchors = Anchors::kBottom}.asset()));
    const CookedAsset read = must(formats::read_phys(bytes));
    EXPECT_EQ(read.fracture->pieces.size(), 15U);
    EXPECT_EQ(read.fracture->bonds.size(), 12U + 4U);
    EXPECT_EQ(must(formats::write_phys(read)), bytes);
}

TEST(FractureFile, NonsenseIsRefused) {
    const std::function<void(CookedFracture&)> faults[] = {
        [](CookedFracture& f) { f.pieces.clear(); },
        [](CookedFracture& f) { f.pieces[0].parent = 0; },
        [](CookedFracture& f) { f.pieces[3].parent = 9; },
        [](CookedFracture& f) { f.pieces[3].parent = -1; },
        [](CookedFracture& f) { f.pieces[3].mass.mass *= 2; },
        [](CookedFracture& f) { f.pieces[3].mass.inertia = {}; },
        [](CookedFracture& f) { f.pieces[3].shapes.clear(); },
        [](CookedFracture& f) { f.pieces[3].shapes[0].shape = flat_mesh(1, 1); },
        [](CookedFracture& f) { f.pieces[3].mesh.triangles[0][1] = 3; },
        [](CookedFracture& f) { f.pieces[3].mesh.materials[0] = 0; },
        [](CookedFracture& f) { f.pieces[3].mesh.uvs.resize(1); },
        [](CookedFracture& f) { f.pieces[3].mesh.positions[0].x = NAN; },
        [](CookedFracture& f) { f.bonds[0].a = -1; },
        [](CookedFracture& f) { f.bonds[0].b = 1; },
        [](CookedFracture& f) { f.bonds[0].b = -2; },
        [](CookedFracture& f) { f.bonds[0].b = f.bonds[0].a; },
        [](CookedFracture& f) { f.bonds[0].area = 0; },
        [](CookedFracture& f) { f.bonds[0].strength = NAN; },
        [](CookedFracture& f) { f.bonds[0].bending = -1; },
        [](CookedFracture& f) { f.bonds[0].normal = {}; },
    };
    for (const auto& fault : faults)
        EXPECT_FALSE(formats::read_phys(must(formats::write_phys(edited(Bricks{}.asset(), fault))))) << &fault - faults;
}

class BreakingScene : public Simulate {
protected:
    BreakingScene() { folder.write("scenes/bricks.phys", must(formats::write_phys(Bricks{.strength = 2000}.asset()))); }

    static std::string scene(const std::string& keys, const std::string& actions = "") {
        return R"({"seconds": 1.2, "output": {"fps": 10}, "bodies": [
            {"name": "floor", "shape": {"box": [20, 1, 20]}, "position": [0, -0.5, 0], "motion": "static"},
            {"name": "block", "asset": "bricks.phys")" +
               keys + R"(}], "actions": [)" + actions + "]}";
    }
};

TEST_F(BreakingScene, AFallBreaksItAndEveryPieceIsListedOnce) {
    const Json results = run(scene(R"(, "position": [0, 4, 0])"));
    EXPECT_GT(results["bodies"].size(), 2U);
    std::vector<std::uint32_t> pieces;
    for (const Json& body : results["bodies"]) {
        for (const Json& piece : body.value("pieces", Json::array())) pieces.push_back(piece);
    }
    std::ranges::sort(pieces);
    EXPECT_EQ(pieces, formats::leaf_pieces(*Bricks{}.asset().fracture));
    const auto event = std::find_if(results["events"].begin(), results["events"].end(),
                                    [](const Json& each) { return each["type"] == "fracture"; });
    ASSERT_NE(event, results["events"].end());
    EXPECT_NEAR((*event)["time"].get<double>(), std::sqrt(2 * 4 / kGravity), kTick);
    EXPECT_NEAR((*event)["impulse"].get<double>(), 32 * std::sqrt(2 * 4 * kGravity), 32 * kGravity * kTick);
    EXPECT_EQ(run(scene(R"(, "position": [0, 4, 0], "breakable": false)"))["bodies"].size(), 2U);
}

TEST_F(BreakingScene, ActionsStrikeShatterChangeAndRemoveIt) {
    const std::string strike = R"({"do": "strike", "body": "block", "point": [0, 0.4, 0], "impulse": )";
    EXPECT_EQ(run(scene("", strike + "99}"))["bodies"].size(), 2U);
    EXPECT_EQ(run(scene("", strike + "101}"))["bodies"].size(), 3U);
    const std::string shatter = R"({"do": "shatter", "body": "block"}, )";
    const Json risen = run(scene("", shatter + R"({"do": "change", "body": "block", "gravity_scale": -1})"));
    ASSERT_EQ(risen["bodies"].size(), 9U);
    EXPECT_NEAR(risen["bodies"][8]["velocity"][1].get<double>(), 1.2 * kGravity, 0.01);
    EXPECT_EQ(run(scene("", shatter + R"({"do": "remove", "body": "block", "time": 0.5})"))["bodies"].size(), 1U);
    EXPECT_FALSE(attempt(scene("", R"({"do": "shatter", "body": "floor"})")));
    EXPECT_FALSE(attempt(scene(R"(, "inertia": [1, 1, 1])")));
}

}  // namespace
}  // namespace tests
