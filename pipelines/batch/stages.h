#pragma once

#include "pipelines/batch/cache/results.h"
#include "pipelines/batch/record.h"
#include "pipelines/core/cook/cook.h"
#include "pipelines/core/validate/validate.h"

/// The three pieces of work on an asset that are cached apart. Each gives its files as bytes, and writes nothing.
namespace pipelines {

struct StageFailure {
    std::string rule;
    std::string cause;
};

template <class T>
using StageOutcome = tl::expected<T, StageFailure>;

/// Warnings about settings that somebody wrote where they have no effect.
[[nodiscard]] std::vector<formats::Finding> find_unread_settings(const SourcePlan& plan, const formats::Scene& scene);

/// For a cooked asset, the files are the `.phys` and the preview, and the notes are a record's body without its report
/// and settings.
[[nodiscard]] StageOutcome<StageResult> cook_stage(Source& source, const NodeGroup& group,
                                                   const SourceSettings& settings,
                                                   const std::vector<formats::Finding>& unread_settings,
                                                   physcore::Executor* executor);

/// The report holds only the one entry of `exports`. `kept` may be null.
[[nodiscard]] StageOutcome<StageResult> export_stage(const formats::CookedAsset& asset,
                                                     const formats::AssetReport& report, const SourcePlan& plan,
                                                     const std::string& target, formats::KeptSource* kept);

inline constexpr std::string_view kExportCheck = "export";

/// Scenarios do not see the exports, so that other targets need no new simulation.
[[nodiscard]] formats::AssetReport without_exports(formats::AssetReport report);
[[nodiscard]] formats::AssetReport with_exports_of(const formats::AssetReport& exported, formats::AssetReport report);

/// A cooked asset as read back, with all that its scenarios need.
struct Subject {
    const Kind* kind = nullptr;
    formats::CookedAsset asset;
    ValidateDef def;
};

/// Fails when a file is damaged, or is not the one that the record was made with. `phys` names them in errors.
[[nodiscard]] physcore::Result<Subject> read_subject(const std::filesystem::path& phys, std::string_view phys_bytes,
                                                     std::string_view preview_bytes, const CookRecord& record);
[[nodiscard]] physcore::Result<Subject> load_subject(const std::filesystem::path& phys, const CookRecord& record);

/// Runs the scenarios, or lists them as skipped. `on_simulated` may add to what they gave. The files are the replays
/// and the view.
[[nodiscard]] StageOutcome<StageResult> scenario_stage(
    const Subject& subject, formats::AssetReport report, bool simulates,
    physcore::FunctionRef<void(formats::AssetReport&, Evidence&)> on_simulated);

/// Where Godot finds an asset's art, and may work.
struct GodotPlace {
    std::string source_path;
    std::string side_file_root;
    std::filesystem::path folder;
    double seconds = 0;
};

/// Exports the asset as a scene, and adds the check `engine.godot`. False if Godot did not run, which it may next time.
bool add_godot_check(const Subject& subject, const GodotPlace& place, formats::AssetReport& report, Evidence& evidence);

}  // namespace pipelines
