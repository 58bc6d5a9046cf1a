#pragma once

#include "physcore/function_ref.h"
#include "pipelines/batch/cache/results.h"
#include "pipelines/batch/job.h"
#include "pipelines/batch/record.h"

#include <functional>
#include <mutex>

namespace pipelines {

/// A worker's way to the cache. It notes every probe that the work makes, and stores a result only if none of the
/// answers changed while it was worked out. With no cache folder it only passes the probes on.
class StageCache {
public:
    /// `on_probe` hears of each probe once.
    StageCache(const std::filesystem::path& folder, const ProjectDef& project,
               std::function<void(const Probe&)> on_probe);

    /// Call it before the source is read. The plan must outlive this.
    void open_source(const SourcePlan& plan);

    /// Call it after the import. Gives the key of all that cooking depends on.
    [[nodiscard]] Digest cooking_key() const;

    /// Call it once, after the import. Gives the side files that shaped the scene, with or without a cache folder.
    [[nodiscard]] std::vector<LoggedSideFile> take_side_files();

    /// For what is read by other ways than as a side file, before it is.
    void note(const Probe& probe);
    void note(const ClipQuestion& question) { note(prober_.clip_probe(question)); }

    /// The stage under way depends on all that has been read so far, as when it uses what an earlier one kept.
    void note_all_again();

    struct Stage {
        StageResult result;
        Digest entry;
        bool recalled = false;
    };

    /// Recalls the stage, or does `work` and stores what it gives. Absent if that gave nothing.
    [[nodiscard]] std::optional<Stage> run(const Digest& key, physcore::FunctionRef<std::optional<StageResult>()> work);

    /// Something happened that may not happen again, such as a full disk. Neither the stage under way nor the source's
    /// whole result is stored.
    void spoil();

    void remember_source(Task task, const std::vector<AssetResult>& assets);

private:
    void note_side_file(const formats::SideFileLookup& lookup);
    void add_answer(const Probe& probe, const Digest& answer);
    [[nodiscard]] bool inputs_held_still();

    std::optional<Cache> cache_;
    std::function<void(const Probe&)> on_probe_;
    std::mutex mutex_;
    Prober prober_;
    const SourcePlan* plan_ = nullptr;
    std::optional<Digest> source_;
    std::optional<SideFileLog> side_files_;
    Answers answers_;
    Answers stage_answers_;
    bool inputs_moved_ = false;
    bool stage_spoilt_ = false;
    bool source_spoilt_ = false;
    formats::SideFileObserver observer_;
};

}  // namespace pipelines
