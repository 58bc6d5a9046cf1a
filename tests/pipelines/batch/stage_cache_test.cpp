#include "pipelines/batch/cache/stage_cache.h"

#include "formats/import/import.h"
#include "formats/report/spool.h"
#include "pipelines/batch/gates/judge.h"
#include "tests/support/folders.h"

#include <gtest/gtest.h>

namespace pipelines {
namespace {

/// Imports a source with a material library, and does `meanwhile` in a stage. Tells whether that was then stored.
bool is_stored_after(const std::function<void(const tests::TempDir&)>& meanwhile) {
    const tests::TempDir folder;
    const auto source = folder.write("a.obj", "mtllib a.mtl\nusemtl Paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("a.mtl", "newmtl Paint\nmap_Kd wood.png\n");
    Project project = Project::open({folder.path()}).value();
    const SourcePlan plan = plan_source(project, source).value();
    StageCache cache(folder.path() / "cache", project.def(), [](const Probe&) {});
    cache.open_source(plan);
    EXPECT_TRUE(formats::import_scene(source.string()));
    const auto work = [&] {
        meanwhile(folder);
        return std::optional(StageResult{});
    };
    EXPECT_TRUE(cache.run(cache.cooking_key(), work));
    return std::filesystem::exists(folder.path() / "cache");
}

TEST(StageCache, NothingIsStoredIfAnInputWasSavedDuringTheWork) {
    EXPECT_TRUE(is_stored_after([](const auto& folder) { folder.write("other.png", "x"); }));
    for (const char* input : {"a.obj", "a.mtl", "wood.png", "textures/WOOD.png"})
        EXPECT_FALSE(is_stored_after([&](const auto& folder) { folder.write(input, "x"); })) << input;
    EXPECT_FALSE(is_stored_after([](const auto& folder) {
        std::filesystem::rename(folder.write("undone", tests::read_text(folder.path() / "a.mtl")),
                                folder.path() / "a.mtl");
    })) << "the importer may have seen what was there between";
}

TEST(Gates, AWaiverHoldsThroughItsLastDayAndALowerLimitIsLooserWhereLessIsWorse) {
    const auto status = [](const formats::Gates& gates, const char* today) {
        formats::AssetReport asset{.cooked = "a.phys"};
        asset.add_check("level.sweep", {{.rule = "level.too-narrow", .measured = 0.55, .limit = 0.6}});
        judge_asset(asset, gates, today);
        return asset.gate();
    };
    const formats::Gates waived{.waivers = {{.rule = "level.*", .reason = "x", .expires = "2030-01-31"}}};
    EXPECT_EQ(status(waived, "2030-01-31"), formats::Status::kPass);
    EXPECT_EQ(status(waived, "2030-02-01"), formats::Status::kWarn);
    EXPECT_EQ(status({{{.rule = "level.*", .limit = 0.5}}}, ""), formats::Status::kPass);
    EXPECT_EQ(status({{{.rule = "level.*", .limit = 0.58}}}, ""), formats::Status::kWarn);
}

TEST(ReportSpool, GivesBackWhatWentToItsFile) {
    formats::ReportSpool spool;
    const auto reason = [](std::size_t index) { return std::string(20 * index, 'x'); };
    for (std::size_t index = 300; index-- > 0;)
        spool.add({.source = std::to_string(1000 + index), .kind_reason = reason(index)});
    spool.sort();
    ASSERT_EQ(spool.size(), 300U);
    for (std::size_t index = 0; index < spool.size(); ++index) EXPECT_EQ(spool.at(index).kind_reason, reason(index));
}

}  // namespace
}  // namespace pipelines
