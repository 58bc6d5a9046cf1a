#include "testdata/models/vase.h"
#include "tests/cli/studio.h"

namespace tests {
namespace {

using Breakage = Studio;
using SlowBreakage = Studio;

TEST_F(SlowBreakage, AVasePassesEveryCheckUntilItsStrengthIsWrong) {
    const std::string kind = "--set kind=destructible --set 'fracture.levels=[3,2]' ";
    const formats::AssetReport clean = run_one(testdata::vase(), kind);
    EXPECT_EQ(alarms(clean), "");
    for (const char* check : {"fracture.rest", "fracture.impacts", "fracture.debris"})
        EXPECT_EQ(check_status(clean, check), formats::Status::kPass) << check;
    EXPECT_EQ(alarms(run_one(testdata::vase(), kind + "--set fracture.strength=10", 1)), "fracture.collapses");
    EXPECT_EQ(alarms(run_one(testdata::vase(), kind + "--set fracture.break_speed=500")), "fracture.unbreakable");
}

TEST_F(Breakage, FallingOverIsNoCollapse) {
    const testdata::Model leaning = model_of(testdata::turned(block({0.1, 2, 0.1}), {0, 0, 1}, 20));
    EXPECT_EQ(alarms(run_one(leaning, "--set kind=destructible --set 'fracture.levels=[6]'")), "");
}

using CorpusBreakage = Studio;

TEST_F(CorpusBreakage, ThinLooseAndHollowPropsRaiseNoFalseAlarm) {
    const std::filesystem::path props = shared_path("corpus/props");
    if (!std::filesystem::exists(props)) GTEST_SKIP() << "no corpus";
    std::string files;
    for (const char* name : {"ladder.stl", "wine_glass.gltf", "rubble.glb", "bucket.fbx", "table.fbx"})
        files += " '" + (props / name).string() + "'";
    const Outcome outcome = physcook("run" + files + " -o out --set kind=destructible");
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    const formats::Report all = report();
    ASSERT_EQ(all.assets.size(), 5U);
    for (const formats::AssetReport& asset : all.assets) {
        for (const char* check : {"fracture.rest", "fracture.impacts", "fracture.debris"})
            EXPECT_EQ(check_status(asset, check), formats::Status::kPass) << asset.source << ' ' << check;
    }
}

}  // namespace
}  // namespace tests
