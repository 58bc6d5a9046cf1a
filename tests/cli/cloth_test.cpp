// For each cloth rule, a planted defect that raises it and a clean twin that does not; and the way out to engines.

#include "formats/text/json.h"
#include "physcore/math/trig.h"
#include "testdata/models/cloths.h"
#include "testdata/models/garments.h"
#include "tests/cli/life_size.h"
#include "tests/cli/studio.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tests {
namespace {

using formats::AssetReport;
using testdata::cloth_sheet;

class Cloths : public Studio {
protected:
    AssetReport run_cloth(const testdata::Mesh& mesh, const std::string& options = "") const {
        return run_one(model_of(mesh), "--set kind=cloth " + options);
    }

    AssetReport run_cape(const testdata::Character& character, const std::string& options = "") const {
        put("hero.glb", to_glb(character));
        return run("--set body.motion=kinematic " + options).assets.at(1);
    }

    static testdata::Mesh towel() { return cloth_sheet(12, 12); }
};

TEST_F(Cloths, AnExportWithoutClothIsAWarningOnlyWhenItWasChosen) {
    const auto severity_with = [&](const std::string& options) {
        const AssetReport asset = run_cloth(towel(), options);
        const auto lossy = std::ranges::find(asset.findings, "export.lossy", &formats::Finding::rule);
        return lossy == asset.findings.end() ? std::nullopt : std::optional(lossy->severity);
    };
    EXPECT_EQ(severity_with(""), formats::Severity::kInfo);
    EXPECT_EQ(severity_with("--set export.targets=gltf"), formats::Severity::kWarning);
    EXPECT_EQ(severity_with("--set export.targets=unity"), formats::Severity::kInfo);
}

TEST_F(Cloths, ACleanSheetRaisesNothingInAnyScenario) {
    const AssetReport asset = run_cloth(towel());
    for (const formats::Finding& finding : asset.findings) EXPECT_EQ(finding.rule, "export.lossy") << finding.message;
    for (const char* check : {"cloth", "cloth.drape", "cloth.motion"})
        EXPECT_EQ(check_status(asset, check), formats::Status::kPass) << check;
    EXPECT_EQ(check_status(asset, "cloth.clips"), formats::Status::kSkipped);
    EXPECT_EQ(metric<std::int64_t>(asset, "particles"), 144);
    EXPECT_EQ(metric<std::int64_t>(asset, "springs_structural"), 2 * 12 * 11);
    EXPECT_EQ(metric<std::int64_t>(asset, "springs_shear"), 2 * 11 * 11);
    EXPECT_EQ(metric<std::int64_t>(asset, "springs_bend"), 2 * 12 * 10);
    EXPECT_NEAR(metric(asset, "mass_kg"), 0.2, 1e-6);
    const std::string replays = text_of("out/" + asset.replays);
    for (const char* id : {"hang", "drape-sphere", "drape-box", "drape-capsule", "wind", "jerk"})
        EXPECT_NE(replays.find('"' + std::string(id) + '"'), std::string::npos) << id;
}

TEST_F(Cloths, ALevelSheetIsUnpinned) {
    const testdata::Mesh level = turned(towel(), {1, 0, 0}, 90);
    const AssetReport asset = run_cloth(level);
    EXPECT_EQ(alarms(asset), "cloth.unpinned");
    EXPECT_EQ(check_status(asset, "cloth.motion"), formats::Status::kSkipped);
    EXPECT_EQ(alarms(run_cloth(level, "--set 'cloth.pin_region=[[-1,-1,-0.01],[1,1,0.01]]'")), "");
    EXPECT_EQ(alarms(run_cloth(level, "--set cloth.pins=none")), "");
}

TEST_F(Cloths, TwoTrianglesAreCoarse) {
    const AssetReport asset = run_cloth(cloth_sheet(2, 2), "--set cloth.max_particles=200");
    EXPECT_EQ(alarms(asset), "");
    ASSERT_TRUE(find(asset, "cloth.coarse"));
    EXPECT_NEAR(*find(asset, "cloth.coarse")->measured, std::sqrt(2.0), 1e-6);
    EXPECT_EQ(find(run_cloth(cloth_sheet(2, 2), "--set cloth.proxy=never"), "cloth.coarse")->severity,
              formats::Severity::kWarning);
    const AssetReport fine = run_cloth(cloth_sheet(9, 9));
    EXPECT_EQ(alarms(fine), "");
    EXPECT_FALSE(find(fine, "cloth.coarse"));
}

TEST_F(Cloths, SheetsThatCrossAreReportedAndStillSettle) {
    const testdata::Mesh askew = turned(towel(), {0, 1, 0}, 30);
    const AssetReport asset = run_cloth(testdata::merged({towel(), moved(askew, {0.02, -0.03, 0})}));
    ASSERT_EQ(alarms(asset), "cloth.self-intersects");
    EXPECT_NEAR(find(asset, "cloth.self-intersects")->position->x, 0, 0.1);
    EXPECT_EQ(metric<std::int64_t>(asset, "stand_in_shapes"), 0);
    EXPECT_EQ(alarms(run_cloth(testdata::merged({towel(), moved(askew, {0.02, -0.03, 0.4})}))), "");
}

TEST_F(Cloths, LayersThatPokeThroughEachOtherAreEasedApart) {
    const AssetReport asset = run_cloth(testdata::double_skirt(0.03));
    EXPECT_EQ(alarms(asset), "");
    ASSERT_TRUE(find(asset, "cloth.self-intersects"));
    EXPECT_NE(find(asset, "cloth.self-intersects")->message.find("eased apart by"), std::string::npos);
    EXPECT_FALSE(find(run_cloth(testdata::double_skirt(0)), "cloth.self-intersects"));
}

TEST_F(Cloths, AGarmentIsWornByAStandInAndASheetIsNot) {
    const AssetReport skirt = run_cloth(testdata::skirt());
    EXPECT_GE(metric<std::int64_t>(skirt, "stand_in_shapes"), 1);
    EXPECT_EQ(metric<std::int64_t>(run_cloth(towel()), "stand_in_shapes"), 0);
    EXPECT_EQ(metric<std::int64_t>(run_one(testdata::curtains(), "--set kind=cloth"), "stand_in_shapes"), 0);
}

TEST_F(Cloths, WhatAWrongUnitMayCauseSendsTheArtistToTheScale) {
    const auto alarms_at = [&](const std::string& scale) {
        return alarms(run_cloth(
            towel(),
            "--set cloth.stretch=10 --set cloth.tethers=false --set cloth.fade_m=0 --set import.scale=" + scale));
    };
    EXPECT_EQ(alarms_at("1"), "cloth.stretch");
    EXPECT_EQ(alarms_at("100"), "import.scale");
}

TEST_F(Cloths, ASlackKnitStretches) {
    const AssetReport asset = run_cloth(towel(),
                                        "--set cloth.stretch=10 --set cloth.shear=1 --set cloth.tethers=false "
                                        "--set cloth.fade_m=0");
    ASSERT_EQ(alarms(asset), "cloth.stretch");
    EXPECT_EQ(std::ranges::count(asset.findings, "cloth.stretch", &formats::Finding::rule), 1);
    // The top row bears all but half a row of the weight.
    EXPECT_NEAR(metric(asset, "max_stretch"), 0.2 * 9.81 / 10 * (10.5 / 11), 0.02);
    EXPECT_EQ(alarms(run_cloth(towel(), "--set cloth.tethers=false --set cloth.fade_m=0")), "");
}

TEST_F(Cloths, WithoutSelfCollisionASkirtFallsThroughItself) {
    const AssetReport asset = run_cloth(testdata::skirt(), "--set cloth.self_collision=false");
    ASSERT_EQ(alarms(asset), "cloth.self-intersects");
    EXPECT_TRUE(find(asset, "cloth.self-intersects")->replay.starts_with("drape-"));
    EXPECT_EQ(alarms(run_cloth(testdata::skirt())), "");
}

TEST_F(Cloths, ASheetThatIsModelledInsideItsColliderPenetrates) {
    const auto beside_box = [&](double gap) {
        const testdata::Mesh box = testdata::box({0.4, 0.3, 0.4}, {0, -0.7, 0.2 + gap});
        return run_one({{"Towel", towel()}, {"UBX_Towel_00", box}}, "--set kind=cloth --set cloth.wind_speed=0");
    };
    const AssetReport asset = beside_box(-0.03);
    ASSERT_EQ(alarms(asset), "cloth.penetration");
    EXPECT_NEAR(*find(asset, "cloth.penetration")->measured, 0.03, 1e-3);
    EXPECT_EQ(find(asset, "cloth.penetration")->replay, "hang");
    EXPECT_EQ(alarms(beside_box(0.01)), "");
}

TEST_F(Cloths, ACapeThatAClipDragsThroughTheLegsStretches) {
    // Weights that fade over its whole length leave it to a clip that swings it through the legs.
    testdata::Character character = testdata::caped_person();
    character.clips = {{"flap", {{character.bone("cape"), {{0}, {0.3, {-25, 0, 0}}, {1, {-25, 0, 0}}}}}}};
    const AssetReport asset = run_cape(character, "--set cloth.fade_m=100");
    ASSERT_EQ(alarms(asset), "cloth.stretch");
    EXPECT_EQ(find(asset, "cloth.stretch")->replay, "clip-0");
    EXPECT_EQ(find(asset, "cloth.stretch")->node, "Cape");
    EXPECT_EQ(alarms(run_cape(character)), "");
}

TEST_F(Cloths, WithoutDragOrFrictionItNeverRests) {
    const AssetReport asset = run_cloth(towel(), "--set cloth.drag=0 --set material.friction=0");
    EXPECT_EQ(alarms(asset), "cloth.unsettled");
    EXPECT_EQ(alarms(run_cloth(towel(), "--set material.friction=0")), "");
}

TEST_F(Cloths, FoldsThatPressOnEachOtherComeToRest) {
    testdata::Mesh cloak = cloth_sheet(13, 17);
    for (physcore::DVec3& vertex : cloak.vertices) {
        const double angle = physcore::trig::kPi * (vertex.x + 0.5);
        const double down = -vertex.y;
        vertex = {(0.2 + 0.25 * down) * physcore::trig::cos(angle), 1.5 - 1.2 * down,
                  -(0.15 + 0.2 * down) * physcore::trig::sin(angle)};
    }
    EXPECT_EQ(alarms(run_cloth(cloak, "--set cloth.margin_m=0.007")), "");
}

TEST_F(Cloths, ACapePlaysItsCharactersClips) {
    const AssetReport asset = run_cape(testdata::caped_person());
    EXPECT_EQ(asset.source, "hero.glb#Cape");
    EXPECT_EQ(alarms(asset), "");
    EXPECT_EQ(check_status(asset, "cloth.clips"), formats::Status::kPass);
    EXPECT_EQ(metric<std::int64_t>(asset, "clips_played"), 2);
}

TEST_F(Cloths, ThreadsChangeNothing) {
    put("cloth/skirt.glb", model_of(testdata::skirt()));
    ASSERT_EQ(physcook("run art -o one --no-cache -j 1").status, 0);
    ASSERT_EQ(physcook("run art -o four --no-cache -j 4").status, 0);
    const AssetReport asset = report("one").assets.at(0);
    for (const std::string& file : {asset.cooked, asset.replays})
        EXPECT_TRUE(text_of("one/" + file) == text_of("four/" + file)) << file;
}

TEST_F(Cloths, SettingsThatCannotBeMetAreNamed) {
    const std::array<const char*, 3> cases[] = {
        {"--set 'cloth.pin_region=[[0,0,0]]'", "import.settings", "two corners"},
        {"--set 'cloth.rigid=[\"*\"]'", "import.settings", "nothing to simulate"},
        {"--set cloth.proxy=never --set cloth.max_particles=100", "import.too-large", "144 particles"}};
    for (const auto& [options, rule, words] : cases) {
        const AssetReport asset = run_one(model_of(towel()), "--set kind=cloth " + std::string(options), 1);
        ASSERT_EQ(alarms(asset), rule) << options;
        EXPECT_NE(find(asset, rule)->message.find(words), std::string::npos) << find(asset, rule)->message;
    }
}

TEST_F(Cloths, GoesToEveryTargetAndIntoAScene) {
    const AssetReport asset = run_cloth(towel(), "--set export.targets=gltf,godot,unreal,usd,mjcf,urdf,json");
    ASSERT_EQ(asset.exports.size(), 7U);
    const formats::Json json = formats::Json::parse(text_of("out/" + asset.exports.back().files[0]))["cloth"];
    EXPECT_EQ(json["springs"]["shear"]["particles"].size(), 2U * 2 * 11 * 11);
    EXPECT_EQ(json["weights"].size(), 144U);
    ASSERT_EQ(json["pins"].size(), 12U);
    for (const std::size_t pin : json["pins"]) EXPECT_EQ(json["positions"][3 * pin + 1], 0);

    ASSERT_EQ(physcook("export out/assets/one.glb.phys --to obj --part cloth -o sheet.obj").status, 0);
    EXPECT_EQ(std::ranges::count(text_of("sheet.obj"), 'v'), 144);

    folder_.write("scene.json", R"({"seconds": 4, "output": {"fps": 0},
        "cloths": [{"asset": "out/assets/one.glb.phys", "position": [3, 2, 0], "rotation": [90, 0, 0]}]})");
    const Outcome outcome = physcook("simulate scene.json -o sim");
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    const formats::Json last = formats::Json::parse(text_of("sim/simulation.json"));
    double lowest = 2;
    for (const formats::Json& position : last["cloths"][0]["positions"])
        lowest = std::min(lowest, position[1].get<double>());
    EXPECT_NEAR(lowest, 1, 0.1);
}

using SlowGarments = Cloths;

TEST_F(SlowGarments, StayUnderTheLimitsWithNoSetting) {
    const std::pair<const char*, testdata::Mesh> garments[] = {{"dense", testdata::dense_skirt()},
                                                               {"pleated", testdata::pleated_dress()},
                                                               {"tiered", testdata::tiered_skirt()},
                                                               {"sleeve", testdata::sleeve()},
                                                               {"uneven", testdata::uneven_skirt()}};
    for (const auto& [name, mesh] : garments) {
        SCOPED_TRACE(name);
        const AssetReport asset = run_cloth(mesh);
        EXPECT_EQ(alarms(asset), "");
        EXPECT_LT(metric(asset, "max_stretch"), 0.05);
        EXPECT_GE(metric<std::int64_t>(asset, "stand_in_shapes"), 1);
        // More substeps would hide the cause.
        EXPECT_LE(metric(asset, "substep_hz"), 1200);
    }
}

class CorpusCloths : public Studio {
protected:
    formats::Report run_corpus(const std::string& path, const std::string& options = "") const {
        folder_.write("scales.json", life_size_settings());
        const Outcome outcome =
            physcook("run '" + shared_path(path).string() + "' -o out --config scales.json " + options);
        EXPECT_EQ(outcome.status, 0) << outcome.text;
        return report();
    }
};

TEST_F(CorpusCloths, AllDrapeWithoutStretchingOrSinking) {
    if (!std::filesystem::exists(shared_path("corpus/cloth"))) GTEST_SKIP() << "no corpus";
    const formats::Report all = run_corpus("corpus/cloth");
    ASSERT_EQ(all.assets.size(), 8U);
    for (const AssetReport& asset : all.assets) {
        SCOPED_TRACE(asset.source);
        const bool crosses = asset.source == "dress.obj" || asset.source == "suit.obj";
        EXPECT_EQ(alarms(asset), "");
        EXPECT_EQ(find(asset, "cloth.self-intersects") != nullptr, crosses);
        EXPECT_EQ(find(asset, "cloth.coarse") != nullptr, asset.source.ends_with(".glb"));
        EXPECT_LT(metric(asset, "max_stretch"), 0.05);
        EXPECT_LE(metric(asset, "max_penetration_m"), 0.005);
    }
}

TEST_F(CorpusCloths, TheKnightsCapeFollowsHisClips) {
    if (!std::filesystem::exists(shared_path("corpus/characters"))) GTEST_SKIP() << "no corpus";
    const AssetReport cape = run_corpus("corpus/characters/knight.glb").assets.at(1);
    EXPECT_EQ(cape.source, "knight.glb#Knight_Cape");
    EXPECT_EQ(check_status(cape, "cloth.drape"), formats::Status::kPass);
    EXPECT_EQ(check_status(cape, "cloth.clips"), formats::Status::kPass);
    EXPECT_GE(metric<std::int64_t>(cape, "colliders"), 10);
    for (const std::string friction : {"0", "0.6", "2"}) {
        const AssetReport other = run_corpus("corpus/characters/knight.glb",
                                             "--set body.motion=kinematic --set material.friction=" + friction)
                                      .assets.at(1);
        // Half of the limit.
        EXPECT_LT(metric(other, "clip_stretch"), 0.125) << friction;
    }
}

}  // namespace
}  // namespace tests
