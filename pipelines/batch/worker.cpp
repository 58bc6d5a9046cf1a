#include "pipelines/batch/worker.h"

#include "formats/cooked/phys_file.h"
#include "formats/import/import.h"
#include "formats/text/files.h"
#include "formats/text/quantity.h"
#include "formats/view/image.h"
#include "pipelines/batch/command.h"
#include "pipelines/batch/other_asset.h"
#include "pipelines/batch/outputs.h"
#include "pipelines/batch/platform.h"
#include "pipelines/batch/threads.h"
#include "pipelines/cook/cook.h"
#include "pipelines/cook/kind.h"
#include "pipelines/validate/rules.h"
#include "pipelines/validate/validate.h"
#include "pipelines/view/view.h"

#include <fmt/format.h>

#include <algorithm>

namespace pipelines {

namespace fs = std::filesystem;
using formats::AssetReport;
using formats::Finding;
using formats::path_text;
using formats::text_path;
using physcore::Result;

namespace {

Finding fault(const std::string& rule, const std::string& cause) {
    return raise({.rule = rule, .message = formats::sentence(cause)});
}

std::string rule_for(formats::ImportErrorKind kind) {
    return kind == formats::ImportErrorKind::kTooLarge      ? "import.too-large"
           : kind == formats::ImportErrorKind::kMissingFile ? "import.missing-file"
                                                            : "import.unreadable";
}

/// "crate.physcook.json" is an easy slip for "crate.glb.physcook.json".
std::optional<Finding> check_sidecar_name(const fs::path& source) {
    const fs::path slip = fs::path(source).replace_extension(".physcook.json");
    std::error_code ignored;
    if (!fs::exists(slip, ignored) || formats::is_model_file(path_text(source.stem()))) return {};
    return raise({.rule = "import.settings",
                  .message = path_text(slip.filename()) + " was not read: a sidecar is named after the whole file.",
                  .fix = "Rename it to " + path_text(source.filename()) + ".physcook.json."},
                 formats::Severity::kWarning);
}

class Worker {
public:
    Worker(const Job& job, physcore::FunctionRef<void(const WorkerMessage&)> send)
        : job_(job), send_(send), report_{job.name, job.name} {}

    void cook_source() {
        Source source{job_.name, path_text(job_.project.root.filename())};
        report_.kind = kind_by_name(source.root_name + "/" + source.path).kind;
        Result<OuterSettings> outer =
            Project::open(job_.project).and_then([&](Project project) { return project.settings_for(job_.input); });
        const Result<> sidecar =
            outer.and_then([&](OuterSettings& settings) { return add_sidecar(job_.input, settings); });
        if (!sidecar) return give_up("import.settings", sidecar.error().message);
        adopt(outer->resolve());
        if (settings_.kind != "auto") report_.kind = settings_.kind;
        side_file_root_ = path_text(absolute_path(job_.project.root / text_path(settings_.import_side_file_root)));

        bool imported = false;
        guarded([&] { imported = import(source); });
        if (!imported) return;
        const Result<SourceSettings> settings = SourceSettings::make(source.scene, *outer);
        if (!settings) return give_up("import.settings", settings.error().message);
        for (const NodeGroup& group : plan_assets(source.scene, *settings)) {
            report_ = {asset_name(source, group), source.path, report_.kind};
            guarded([&] { cook(source, group, *settings); });
        }
    }

    void validate_cooked() {
        const Result<Project> project = Project::open(job_.project);
        if (!project) return give_up("import.settings", project.error().message);
        adopt(formats::resolve_settings(project->assignments()));
        Result<CookRecord> record = read_record(record_path(job_.input));
        if (!record) return give_up("import.unreadable", record.error().message);
        report_ = record->report;
        report_.command = reproducing_command(job_, report_);
        // The root that it was cooked from.
        if (const std::string& source = record->source_path; source.ends_with(report_.file))
            project_.root = text_path(source.substr(0, source.size() - report_.file.size()));
        record->settings.insert(record->settings.end(), settings_.history.begin(), settings_.history.end());
        guarded([&] {
            Result<formats::Settings> settings = formats::replay_settings(record->settings);
            Result<formats::Preview> preview = load_preview(preview_path(job_.input));
            if (!settings || !preview)
                return give_up("import.unreadable", (settings ? preview.error() : settings.error()).message);
            simulate(job_.input, {std::move(*settings), std::move(*preview), record->openings}, "import.unreadable");
        });
    }

private:
    physcore::Executor* executor() {
        if (job_.threads > 1 && !executor_) executor_ = make_executor(job_.threads);
        return executor_.get();
    }

    void adopt(formats::Settings settings) {
        settings_ = std::move(settings);
        platform::limit_own_memory(static_cast<std::uint64_t>(settings_.limits_memory_mb) << 20);
    }

    void begin(std::string_view stage) {
        stage_ = stage;
        send_(
            StageBegun{stage_, stage == kImportStage ? settings_.limits_import_s : settings_.limits_asset_s, report_});
    }

    /// Ends the asset with a failed check of the current stage.
    void give_up(const std::string& rule, const std::string& cause) {
        Finding finding = fault(rule, cause);
        if (job_.task == Task::kValidate && rule == "import.unreadable") finding.fix = "Cook the asset again.";
        report_.add_check(stage_, {finding});
        send_(report_);
    }

    /// One asset of a kit may fail, and the rest carry on.
    void guarded(physcore::FunctionRef<void()> work) {
        try {
            work();
        } catch (const std::bad_alloc&) {
            give_up(stage_ == kImportStage ? "import.too-large" : "internal.fault",
                    fmt::format("The {} stage needs more than the {} MiB of limits.memory_mb", stage_,
                                settings_.limits_memory_mb));
        } catch (const std::exception& error) {
            give_up(stage_ == kImportStage ? "import.unreadable" : "internal.fault",
                    fmt::format("The {} stage failed: {}", stage_, error.what()));
        }
    }

    bool import(Source& source) {
        begin(kImportStage);
        auto scene = formats::import_scene(job_.input.string(), {.root = side_file_root_});
        if (!scene) {
            give_up(rule_for(scene.error().kind), scene.error().message);
            return false;
        }
        const Result<std::string> bytes = formats::read_file(job_.input, formats::ImportLimits{}.file_bytes);
        if (!bytes) {
            give_up("import.unreadable", bytes.error().message);
            return false;
        }
        source.hash = formats::content_hash(*bytes);
        formats::reduce_images(*scene);
        source.scene = std::move(*scene);
        return true;
    }

    void cook(Source& source, const NodeGroup& group, const SourceSettings& settings) {
        begin("cook");
        Result<Cooked> cooked = cook_asset(source, group, settings, executor());
        if (!cooked) return give_up("internal.fault", "Cooking failed: " + cooked.error().message);
        report_ = cooked->report;
        report_.command = reproducing_command(job_, report_);
        if (const auto misnamed = check_sidecar_name(job_.input)) report_.add_check("settings", {*misnamed});
        if (!cooked->asset) return finish_uncooked(source.scene, group);

        const Result<std::string> bytes = formats::write_phys(*cooked->asset);
        if (!bytes) return give_up("import.too-large", bytes.error().message);
        const std::string name = output_stem(report_) + ".phys";
        const fs::path phys = job_.output / text_path(name);
        if (const Result<> done = formats::write_file(phys, *bytes); !done)
            return give_up("output.unwritable", done.error().message);
        report_.cooked = name;

        ValidateDef& def = cooked->validation;
        if (job_.task == Task::kRun) export_all(*cooked->asset, def.settings.export_targets, phys.parent_path());
        const Result<> recorded =
            write_record(record_path(phys),
                         {report_, def.settings.history, def.openings, path_text(job_.input), side_file_root_})
                .and_then([&] { return formats::write_file(preview_path(phys), formats::write_preview(def.preview)); });
        if (!recorded) return give_up("output.unwritable", recorded.error().message);
        if (job_.task == Task::kRun) return simulate(phys, std::move(def), "internal.fault");
        skip_validation(report_, "It was only cooked; `physcook validate` simulates it.");
        finish(*cooked->asset, def.preview, {});
    }

    /// Art that was sound, but did not suit its kind, is still worth seeing.
    void finish_uncooked(const formats::Scene& scene, const NodeGroup& group) {
        const auto blames_file = [](const Finding& finding) {
            return finding.severity == formats::Severity::kError &&
                   (finding.rule.starts_with("import.") || finding.rule.starts_with("mesh."));
        };
        if (std::ranges::any_of(report_.findings, blames_file)) return send_(report_);
        const DVec3 pivot = group.name.empty() ? DVec3{} : scene.nodes[group.tops[0]].world.translation;
        finish({.kind = report_.kind}, {formats::preview_scene(scene, group.nodes, pivot)}, {});
    }

    /// Ends the asset with its share of report.html.
    void finish(const formats::CookedAsset& asset, const formats::Preview& preview, Evidence evidence) {
        begin("report");
        const formats::View view =
            make_view(make_view_model(asset, preview, evidence.exhibits, std::move(evidence.replays)));
        const std::string name = output_stem(report_) + ".view";
        if (const Result<> done = formats::write_file(job_.output / text_path(name), formats::write_view(view)); !done)
            return give_up("output.unwritable", done.error().message);
        report_.view = name;
        send_(report_);
    }

    void export_all(const formats::CookedAsset& asset, const std::vector<std::string>& targets,
                    const fs::path& folder) {
        if (targets.empty()) return;
        begin("export");
        const fs::path stem = text_path(output_stem(report_));
        std::vector<Finding> findings;
        for (const std::string& name : targets) {
            const formats::ExportTarget& target = *formats::find_export_target(name);
            const auto exported = target.write(
                asset, {path_text(stem.filename()).append(target.suffix), job_.input.string(), side_file_root_});
            if (!exported) {
                findings.push_back(
                    fault("export.failed", fmt::format("The {} export failed: {}", name, exported.error().message)));
            } else if (const Result<> done = write_export(folder, *exported); !done) {
                findings.push_back(fault("output.unwritable", done.error().message));
            } else {
                formats::ExportedFiles& entry =
                    report_.exports.emplace_back(formats::ExportedFiles{name, {}, exported->losses});
                for (const formats::ExportFile& file : exported->files)
                    entry.files.push_back(path_text(stem.parent_path() / text_path(file.path)));
                if (!entry.losses.empty())
                    findings.push_back(
                        fault("export.lossy", fmt::format("{}: {}", name, fmt::join(entry.losses, " "))));
            }
        }
        report_.add_check("export", std::move(findings));
    }

    /// On the file as read back, so that what is proved is what ships.
    void simulate(const fs::path& phys, ValidateDef def, const std::string& rule_if_unreadable) {
        begin("validate");
        def.executor = executor();
        def.load_asset = [this](const std::string& path) { return load_level(project_, path); };
        const Result<formats::CookedAsset> asset = formats::load_phys(phys.string());
        if (!asset) {
            report_.cooked.clear();
            return give_up(rule_if_unreadable, asset.error().message);
        }
        Result<Evidence> evidence = validate(*asset, def, report_);
        if (!evidence) return give_up("internal.fault", "Simulation failed: " + evidence.error().message);
        if (!evidence->replays.empty()) {
            const Result<> done = formats::write_file(fs::path(phys).replace_extension(".replays.json"),
                                                      formats::write_replays_json(evidence->replays));
            if (!done) return give_up("output.unwritable", done.error().message);
            report_.replays = output_stem(report_) + ".replays.json";
        }
        finish(*asset, def.preview, std::move(*evidence));
    }

    const Job& job_;
    physcore::FunctionRef<void(const WorkerMessage&)> send_;
    AssetReport report_;
    ProjectDef project_ = job_.project;
    formats::Settings settings_;
    std::string stage_{kImportStage};
    std::string side_file_root_;
    std::unique_ptr<physcore::Executor> executor_;
};

}  // namespace

void do_job(const Job& job, physcore::FunctionRef<void(const WorkerMessage&)> send) {
    Worker worker(job, send);
    if (job.task == Task::kValidate) {
        worker.validate_cooked();
    } else {
        worker.cook_source();
    }
}

}  // namespace pipelines
