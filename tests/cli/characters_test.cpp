// For each ragdoll rule, a planted defect that raises it and a clean twin that does not; and the way out to engines.

#include "formats/cooked/phys_file.h"
#include "formats/cooked/ragdoll.h"
#include "formats/import/import.h"
#include "formats/import/pose.h"
#include "formats/text/json.h"
#include "testdata/models/figures.h"
#include "tests/cli/life_size.h"
#include "tests/cli/studio.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace tests {
namespace {

using formats::AssetReport;
using testdata::Character;

class Characters : public Studio {
protected:
    /// Without clips, unless the test is about them, since each handover costs as much as a drop.
    static Character still(const testdata::PersonDef& def = {}) {
        Character character = testdata::person(def);
        character.clips.clear();
        return character;
    }

    AssetReport run_rig(const Character& character, const std::string& settings = "{}", int status = 0,
                        const std::string& options = "") const {
        put("hero.glb", to_glb(character));
        put("hero.glb.physcook.json", settings);
        return run(options, status).assets.at(0);
    }

    /// For what needs no fall.
    static constexpr const char* kKinematic = "--set body.motion=kinematic --set rules.ragdoll.not-dropped=off";
};

TEST_F(Characters, ACleanPersonRaisesNothingAndReplaysItsSkin) {
    const AssetReport asset = run_rig(testdata::traveller());
    EXPECT_EQ(asset.kind, "character");
    for (const formats::Finding& finding : asset.findings) EXPECT_EQ(finding.rule, "export.lossy") << finding.message;
    for (const char* check : {"cook", "mapping", "clips", "drop", "stairs", "hit", "handover"}) {
        EXPECT_EQ(check_status(asset, std::string("ragdoll.") + check), formats::Status::kPass) << check;
    }
    EXPECT_EQ(metric<std::int64_t>(asset, "bodies"), 16);
    EXPECT_LT(metric(asset, "joint_gap_m"), 0.01);
    EXPECT_LT(metric(asset, "mapping_error"), 1e-4);
    EXPECT_LT(metric(asset, "handover_error_m_s"), 1e-3);
    // No less than a fall of 1 m takes.
    EXPECT_GT(metric(asset, "settle_s"), 0.45);
    EXPECT_LT(metric(asset, "settle_s"), 6);
    EXPECT_EQ(std::ranges::count(asset.metrics, "joint_gap_m", &formats::Metric::name), 1);
}

TEST_F(Characters, AMeshWithoutARigIsAnError) {
    const AssetReport asset = run_one(model_of(block()), "--set kind=character", 1);
    EXPECT_EQ(alarms(asset), "ragdoll.no-skin");
    EXPECT_EQ(check_status(asset, "ragdoll.drop"), formats::Status::kSkipped);
}

TEST_F(Characters, ABodyAndItsClothesWithoutARigAreNoFigureOfParts) {
    Character statue = testdata::traveller();
    statue.bones.clear();
    statue.clips.clear();
    for (testdata::CharacterPart& part : statue.parts) part = {part.node};
    EXPECT_EQ(alarms(run_rig(statue, R"({"kind": "character"})", 1)), "ragdoll.no-skin");
}

TEST_F(Characters, AFigureOfRigidPartsFallsAndKeepsItsNodesInExports) {
    const AssetReport asset = run_rig(testdata::blocky(), R"({"export.targets": "gltf,unity"})");
    EXPECT_EQ(alarms(asset), "");
    EXPECT_EQ(metric<std::int64_t>(asset, "bodies"), 11);
    EXPECT_EQ(check_status(asset, "ragdoll.handover"), formats::Status::kPass);
    // A clip that turns the thigh must still take the shin with it.
    const formats::Scene scene =
        formats::import_scene((folder_.path() / "out" / asset.exports.at(0).files.at(0)).string()).value();
    const auto shin = std::ranges::find(scene.nodes, "shin.L_box", &formats::SceneNode::name) - scene.nodes.begin();
    const physcore::DVec3 knee = sample_clip(scene, scene.clips.at(0), 0.5).at(shin).translation;
    EXPECT_NEAR(knee.z, 0.4 * physcore::trig::sin(physcore::trig::radians(20.0)), 1e-4);
}

/// Proxies for a trunk, a head, and arms and legs in one piece each: some under their bones, some named for them, and
/// one that only lies on its skin.
Character with_proxies(Character person, double head_radius) {
    using testdata::box;
    const auto add = [&](const std::string& name, testdata::Mesh mesh, int bone = -1) {
        person.parts.push_back({.node = {name, std::move(mesh)}, .bone = bone});
    };
    add("UBX_a", box({0.34, 0.7, 0.24}, {0, 1.17, 0}), person.bone("hips"));
    add("USP_head_01", moved(testdata::sphere(head_radius), {0, 1.645, 0.01}));
    add("UBX_upper_arm_L", box({0.72, 0.1, 0.1}, {0.55, 1.43, 0}));
    add("sleeve-convcolonly", box({0.72, 0.1, 0.1}, {-0.55, 1.43, 0}), person.bone("upper_arm.R"));
    add("UBX_thigh.L", box({0.15, 0.9, 0.16}, {0.095, 0.45, 0}));
    add("UBX_b", box({0.15, 0.9, 0.16}, {-0.095, 0.45, 0}));
    return person;
}

TEST_F(Characters, AHandMadeRagdollIsKeptAndChecked) {
    const AssetReport asset = run_rig(with_proxies(still(), 0.12));
    EXPECT_EQ(alarms(asset), "");
    EXPECT_EQ(metric<std::int64_t>(asset, "handmade_bodies"), 6);
    const physcore::RagdollDef def = formats::read_phys(text_of("out/" + asset.cooked)).value().ragdoll->def;
    std::map<std::string, physcore::RagdollBody> bodies;
    for (const physcore::RagdollBody& body : def.bodies) bodies[def.bones[body.bone].name] = body;
    ASSERT_EQ(bodies.size(), 6U);
    EXPECT_NEAR(bodies.at("head").shape.inner_radius(), 0.12, 1e-3);
    EXPECT_NEAR(bodies.at("upper_arm.L").shape.inner_radius(), 0.05, 1e-4);
    EXPECT_NEAR(bodies.at("upper_arm.R").bind.position.x, -0.55, 1e-4);
    EXPECT_NEAR(bodies.at("thigh.R").bind.position.y, 0.45, 1e-4);

    const AssetReport pinhead = run_rig(with_proxies(still(), 0.02), "{}", 0, kKinematic);
    ASSERT_EQ(alarms(pinhead), "ragdoll.coverage");
    EXPECT_EQ(find(pinhead, "ragdoll.coverage")->node, "head");
}

TEST_F(Characters, TheShapesAndMassesOfAGltfRagdollAreKept) {
    const AssetReport first = run_rig(still(), R"({"mass.kg": 33, "export.targets": "gltf"})", 0, kKinematic);
    put("hero.glb", text_of("out/" + first.exports.at(0).files.at(0)));
    put("hero.glb.physcook.json", "{}");
    // An export is cooked only when it is named.
    ASSERT_EQ(physcook(std::string("run art/hero.glb -o again ") + kKinematic).status, 0);
    const AssetReport again = report("again").assets.at(0);
    EXPECT_EQ(alarms(again), "");
    EXPECT_EQ(metric<std::int64_t>(again, "handmade_bodies"), 16);
    EXPECT_EQ(metric<std::int64_t>(again, "humanoid"), 1);
    EXPECT_NEAR(metric(again, "mass_kg"), 33, 1e-3);
}

TEST_F(Characters, OneHandMadeShapeJoinsTheFittedOnesAndAWalkingBoxDoesNot) {
    Character person = still();
    person.parts.push_back({.node = {"UBX_head", testdata::box({0.22, 0.24, 0.22}, {0, 1.65, 0})}});
    person.parts.push_back({.node = {"UBX_person", testdata::box({0.6, 1.8, 0.6}, {0, 0.9, 0})}});
    const AssetReport asset = run_rig(person, "{}", 0, kKinematic);
    EXPECT_EQ(alarms(asset), "");
    EXPECT_EQ(metric<std::int64_t>(asset, "bodies"), 16);
    EXPECT_EQ(metric<std::int64_t>(asset, "handmade_bodies"), 1);
    ASSERT_TRUE(find(asset, "import.ignored"));
    EXPECT_EQ(find(asset, "import.ignored")->node, "UBX_person");
}

TEST_F(Characters, AShapeFarSmallerThanItsSkinIsNamed) {
    const AssetReport asset = run_rig(still(), R"({"ragdoll.bones": {"head": {"radius": 0.03}}})", 0, kKinematic);
    ASSERT_EQ(alarms(asset), "ragdoll.coverage");
    EXPECT_EQ(find(asset, "ragdoll.coverage")->node, "head");
    EXPECT_EQ(alarms(run_rig(still(), R"({"ragdoll.bones": {"head": {"radius": 0.1}}})", 0, kKinematic)), "");
}

TEST_F(Characters, ArmsBoundInsideTheBodyOverlap) {
    const AssetReport asset = run_rig(still({.arm_droop = 108}), "{}", 0, kKinematic);
    ASSERT_EQ(alarms(asset), "ragdoll.self-overlap");
    const std::string& message = find(asset, "ragdoll.self-overlap")->message;
    EXPECT_NE(message.find("\"forearm."), std::string::npos) << message;
    EXPECT_NE(message.find("\"hips\""), std::string::npos) << message;
    EXPECT_EQ(alarms(run_rig(still({.arm_droop = 90}), "{}", 0, kKinematic)), "");
}

TEST_F(Characters, AnAnvilOnAFeatherOpensTheJoint) {
    const AssetReport asset =
        run_rig(still(), R"({"ragdoll.bones": {"hand.L": {"mass_kg": 500}, "forearm.L": {"mass_kg": 0.01}}})", 1);
    EXPECT_EQ(std::ranges::count(asset.findings, "ragdoll.joint-gap", &formats::Finding::rule), 1);
    const formats::Finding* gap = find(asset, "ragdoll.joint-gap");
    ASSERT_TRUE(gap);
    EXPECT_TRUE(gap->node == "hand.L" || gap->node == "forearm.L") << gap->node;
    EXPECT_EQ(gap->measured, metric(asset, "joint_gap_m"));
    EXPECT_NE(text_of("out/" + asset.replays).find('"' + gap->replay + '"'), std::string::npos);
    EXPECT_TRUE(gap->fix.starts_with("Bring the masses")) << gap->fix;
}

TEST_F(Characters, AJointThatOpensAtALowRateBlamesTheRate) {
    const AssetReport asset = run_rig(still(), R"({"sim.hz": 15})", 1);
    const formats::Finding* gap = find(asset, "ragdoll.joint-gap");
    ASSERT_TRUE(gap);
    EXPECT_TRUE(gap->fix.starts_with("Raise sim.hz")) << gap->message << gap->fix;
}

TEST_F(Characters, AClipThatBendsAKneeBackwardIsNamed) {
    const auto kicking = [](double degrees) {
        Character character = still();
        character.clips = {{"kick", {{character.bone("shin.R"), {{0}, {0.5, {degrees, 0, 0}}, {1}}}}}};
        return character;
    };
    const AssetReport asset = run_rig(kicking(-60), "{}", 0, kKinematic);
    ASSERT_EQ(alarms(asset), "ragdoll.limit");
    EXPECT_EQ(find(asset, "ragdoll.limit")->node, "shin.R");
    EXPECT_NEAR(*find(asset, "ragdoll.limit")->measured, 60, 2);
    EXPECT_FALSE(find(run_rig(kicking(60), "{}", 0, kKinematic), "ragdoll.limit"));
}

TEST_F(Characters, WithoutFrictionItNeverRests) {
    const AssetReport asset =
        run_rig(still(), R"({"ragdoll.joint_friction": 0, "material.friction": 0, "ragdoll.max_bodies": 6})", 1);
    EXPECT_TRUE(find(asset, "ragdoll.unsettled"));
    EXPECT_EQ(check_status(asset, "ragdoll.drop"), formats::Status::kFail);
    EXPECT_FALSE(find(run_rig(still(), R"({"ragdoll.max_bodies": 6})"), "ragdoll.unsettled"));
}

TEST_F(Characters, SkinThatWouldTearIsNamed) {
    Character stray = still();
    const int foot = stray.bone("foot.L");
    auto& weights = *std::ranges::find(stray.parts[0].weights, foot, [](const auto& pair) { return pair[0].bone; });
    weights = {{{foot, 0.7}, {stray.bone("hand.R"), 0.3}}};
    const AssetReport asset = run_rig(stray, "{}", 0, kKinematic);
    ASSERT_EQ(alarms(asset), "ragdoll.mapping");
    EXPECT_EQ(find(asset, "ragdoll.mapping")->node, "hand.R");
    EXPECT_LT(find(asset, "ragdoll.mapping")->position->y, 0.2);

    weights = {};
    EXPECT_EQ(alarms(run_rig(stray, "{}", 0, kKinematic)), "ragdoll.mapping");
    EXPECT_EQ(alarms(run_rig(still({.detached_feet = true}), "{}", 0, kKinematic)), "");
}

TEST_F(Characters, AMistypedBoneFailsOnlyItsAssetAndListsNearNames) {
    const AssetReport asset = run_rig(still(), R"({"ragdoll.bones": {"tigh.L": {"mass_kg": 9}}})", 1);
    ASSERT_EQ(alarms(asset), "import.settings");
    EXPECT_NE(find(asset, "import.settings")->message.find(R"("thigh.L", "thigh.R")"), std::string::npos);
}

TEST_F(Characters, GoesToEveryTargetAndIntoAScene) {
    const AssetReport asset =
        run_rig(still(), R"({"mass.kg": 70, "export.targets": "gltf,usd,mjcf,urdf,json"})", 0, kKinematic);
    EXPECT_EQ(asset.exports.size(), 5U);
    const formats::Json json = formats::Json::parse(text_of("out/" + asset.exports.back().files[0]))["ragdoll"];
    double mass = 0;
    for (const formats::Json& body : json["bodies"]) mass += body["mass"]["kg"].get<double>();
    EXPECT_NEAR(mass, 70, 1e-3);
    EXPECT_EQ(json["map"]["one_to_one"].size(), 16U);
    EXPECT_GE(json["map"]["chains"].size(), 3U);

    ASSERT_EQ(physcook("export out/assets/hero.glb.phys --to obj --part ragdoll -o hero.obj").status, 0);
    EXPECT_NE(text_of("hero.obj").find("\no forearm_L\n"), std::string::npos);

    folder_.write("scene.json", R"({"seconds": 5, "output": {"fps": 0},
        "bodies": [{"shape": {"box": [20, 1, 20]}, "position": [0, -0.5, 0], "motion": "static"}],
        "ragdolls": [{"name": "hero", "asset": "out/assets/hero.glb.phys", "position": [3, 0.5, 0], "rotation": [20, 0, 0]}],
        "actions": [{"do": "impulse", "body": "hero/head", "impulse": [0, 0, 30]}]})");
    const Outcome outcome = physcook("simulate scene.json -o sim");
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    const formats::Json last = formats::Json::parse(text_of("sim/simulation.json"));
    ASSERT_EQ(last["joints"].size(), 15U);
    for (const formats::Json& joint : last["joints"]) EXPECT_LT(joint["distance"].get<double>(), 1e-3);
    for (const formats::Json& body : last["bodies"]) {
        if (!body["name"].get<std::string>().starts_with("hero/")) continue;
        EXPECT_NEAR(body["position"][0].get<double>(), 3, 1.5);
        EXPECT_NEAR(body["position"][1].get<double>(), 0.25, 0.25);
        EXPECT_EQ(body["awake"], false);
    }
}

using CorpusCharacters = Studio;

TEST_F(CorpusCharacters, AllGetRagdollsThatHoldTogetherAndComeToRest) {
    if (!std::filesystem::exists(shared_path("corpus/characters"))) GTEST_SKIP() << "no corpus";
    folder_.write("scales.json", life_size_settings());
    const Outcome outcome =
        physcook("run '" + shared_path("corpus/characters").string() + "' -o out --config scales.json");
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    std::vector<AssetReport> assets = report().assets;
    // A cape is an asset of its own.
    std::erase_if(assets, [](const AssetReport& asset) { return asset.kind == "cloth"; });
    ASSERT_EQ(assets.size(), 10U);
    for (const AssetReport& asset : assets) {
        SCOPED_TRACE(asset.source);
        EXPECT_EQ(alarms(asset), "");
        EXPECT_LT(metric(asset, "joint_gap_m"), 0.01);
        EXPECT_LE(metric(asset, "settle_s"), 6);
        EXPECT_LT(metric(asset, "mapping_error"), 1e-4);
        const physcore::RagdollDef def = formats::read_phys(text_of("out/" + asset.cooked)).value().ragdoll->def;
        // Limbs that mirror each other hang from the same body, or from mirrored ones.
        std::map<std::string, std::string> parents;
        const auto sideless = [&](int body) {
            const std::string& name = def.bones[def.bodies[body].bone].name;
            return name.ends_with(".L") || name.ends_with(".R") ? name.substr(0, name.size() - 1) : name;
        };
        for (int body = 1; body < std::ssize(def.bodies); ++body) {
            const std::string parent = sideless(def.bodies[body].parent);
            EXPECT_EQ(parents.try_emplace(sideless(body), parent).first->second, parent) << sideless(body);
        }
        const bool beast = asset.source == "fox.glb" || asset.source == "horse.fbx" || asset.source == "spider.fbx";
        EXPECT_EQ(metric<std::int64_t>(asset, "humanoid"), beast ? 0 : 1);
        EXPECT_GE(metric<std::int64_t>(asset, "bodies"), 11);
        EXPECT_LE(metric<std::int64_t>(asset, "bodies"), beast ? 24 : 20);
    }
}

}  // namespace
}  // namespace tests
