#include "pipelines/core/cook/cook.h"

#include "formats/import/import.h"
#include "formats/settings/table.h"
#include "formats/text/quantity.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/core/recognise/recognise.h"
#include "pipelines/core/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines {

using formats::NodeRole;

namespace {

int up_axis(const formats::Settings& settings) {
    using enum formats::ImportUp;
    return settings.import.up == kX ? 0 : settings.import.up == kY ? 1 : 2;
}

/// For each node, whether it or one below it is art.
std::vector<bool> branches_with_art(const formats::Scene& scene) {
    std::vector<bool> has_art(scene.nodes.size());
    for (std::size_t index = has_art.size(); index-- > 0;) {
        const formats::SceneNode& node = scene.nodes[index];
        if (node.mesh >= 0 && formats::is_art(node.role)) has_art[index] = true;
        if (has_art[index] && node.parent >= 0) has_art[node.parent] = true;
    }
    return has_art;
}

/// Whether a role that the settings give is meant for a mesh that the file does not make art. `giver` is the node that
/// it is stated for, or -1 for the whole file. A role that is merely inherited does not turn a proxy or a lower LOD
/// into art, unless there is no art that it could be meant for.
bool overrules_file(const formats::Scene& scene, int node, int giver, formats::Role role, bool giver_has_art) {
    using enum formats::Omission;
    const formats::Omission omission = scene.nodes[node].omission;
    if (giver == node || (omission == kHidden && (role == formats::Role::kCollider || role == formats::Role::kKill)))
        return true;
    if (giver_has_art || omission == kLowerLod || omission == kNotImported) return false;
    return giver >= 0 || omission != kNone;
}

void apply_roles(formats::Scene& scene, const SourceSettings& settings) {
    const formats::Role for_all = settings.for_asset({}, -1).role;
    const std::vector<bool> has_art = branches_with_art(scene);
    const bool file_has_art = std::ranges::count(has_art, true) > 0;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh < 0) continue;
        const formats::Role role = settings.for_node(node).role;
        if (role == formats::Role::kAuto) continue;
        if (!formats::is_art(scene.nodes[node].role)) {
            int giver = role == for_all ? -1 : node;
            while (giver >= 0 && settings.for_node_alone(giver).role != role) giver = scene.nodes[giver].parent;
            if (!overrules_file(scene, node, giver, role, giver < 0 ? file_has_art : has_art[giver])) continue;
        }
        formats::set_role(scene, node,
                          role == formats::Role::kSolid      ? NodeRole::kSolid
                          : role == formats::Role::kVisual   ? NodeRole::kVisual
                          : role == formats::Role::kCollider ? NodeRole::kCollider
                                                             : NodeRole::kKill);
    }
}

std::vector<int> unclaimed_meshes(const formats::Scene& scene, std::span<const NodeGroup> groups) {
    std::vector<bool> claimed(scene.nodes.size());
    for (const NodeGroup& group : groups) {
        for (const int node : group.nodes) claimed[node] = true;
    }
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(claimed); ++node) {
        if (!claimed[node] && scene.nodes[node].mesh >= 0) nodes.push_back(node);
    }
    return nodes;
}

/// A project sets these for its scenery as a whole, and they must not freeze what exists only to move.
Findings drop_scenery_settings(const Kind& kind, const NodeGroup& group, const SourceSettings& source_settings,
                               formats::Settings& settings) {
    Findings findings;
    if (!kind.traits.must_move) return findings;
    const formats::Settings own = source_settings.for_asset_alone(group.with_host(), group.top());
    const auto drop = [&]<class Choice>(std::string_view key, Choice& value, Choice own_value, Choice for_scenery) {
        if (value != for_scenery || own_value == for_scenery) return;
        findings.push_back(
            raise({.rule = "import.ignored",
                   .message = fmt::format("The project-wide {} of {} was not used, because this {} has to move.", key,
                                          chosen_word(settings, key), kind.name),
                   .fix = "Nothing. To keep it fixed in place, set its kind to scenery."}));
        value = Choice::kAuto;
    };
    drop("body.motion", settings.body.motion, own.body.motion, formats::BodyMotion::kStatic);
    drop("collision.mode", settings.collision.mode, own.collision.mode, formats::CollisionMode::kMesh);
    return findings;
}

/// For art that has no physics.
void describe_art(const formats::Scene& scene, const NodeGroup& group, const SourceSettings& settings,
                  formats::AssetReport& report) {
    const Art art = gather_art(scene, group.nodes, settings);
    report.metrics.push_back({"triangles", static_cast<std::int64_t>(art.drawn_triangles)});
    if (!art.drawn_bounds.empty()) report.metrics.push_back({"size_m", art.drawn_bounds.size()});
    report.add_check("import", describe_notes(scene, group.nodes));
}

/// A car that is a kilometre long has an inertia that floats cannot hold, and no other setting would mend that.
void blame_the_scale_if_doubted(formats::AssetReport& report) {
    const auto doubt = std::ranges::find(report.findings, "import.scale", &formats::Finding::rule);
    if (doubt == report.findings.end()) return;
    formats::Finding only = *doubt;
    only.severity = formats::Severity::kError;
    only.message += " As it is, it cannot be cooked. " + report.findings.front().message;
    report.findings = {std::move(only)};
    report.restate();
}

std::string_view motion_text(const CookContext& work) {
    using enum physcore::Motion;
    if (work.kind.traits.stops_nothing) return "none";
    // What is simulated without a body of its own, as cloth is, only hangs from a kinematic one.
    if (work.asset.motion == kDynamic || (work.kind.traits.must_move && !work.asset.mass)) return "dynamic";
    return work.asset.motion == kStatic ? "static" : "kinematic";
}

}  // namespace

std::vector<NodeGroup> plan_assets(formats::Scene& scene, const SourceSettings& settings, Kinds kinds) {
    apply_roles(scene, settings);
    NodeGroup whole = whole_scene(scene);
    std::vector<NodeGroup> groups;
    if (settings.for_asset(whole.nodes, -1).split == formats::Split::kNodes) groups = split_by_node(scene);
    if (groups.empty()) groups.push_back(std::move(whole));
    for (const Kind& kind : kinds) {
        if (kind.recipe.split_off != nullptr) kind.recipe.split_off(scene, settings, kinds, groups);
    }
    groups.front().unclaimed = unclaimed_meshes(scene, groups);
    return groups;
}

void set_frame(formats::Scene& scene, const formats::Settings& settings) {
    formats::set_frame(scene, settings.import.scale, static_cast<formats::UpAxis>(up_axis(settings)));
}

std::string asset_name(const Source& source, const NodeGroup& group) {
    return group.name.empty() ? source.path : source.path + "#" + group.name;
}

formats::Settings asset_settings(const NodeGroup& group, const SourceSettings& settings) {
    return settings.for_asset(group.with_host(), group.top());
}

physcore::Result<Cooked> cook_asset(Source& source, const NodeGroup& group, const SourceSettings& source_settings,
                                    const CookDef& def) {
    Cooked cooked;
    formats::Settings settings = asset_settings(group, source_settings);
    set_frame(source.scene, settings);
    cooked.report = {asset_name(source, group), source.path};
    const physcore::Result<Identity> identity =
        recognise(def.kinds, source.root_name + "/" + source.path, source.scene, group, source_settings);
    if (!identity) {
        cooked.report.add_check(
            "import", {raise({.rule = "import.settings", .message = formats::sentence(identity.error().message)})});
        return cooked;
    }
    const Kind& kind = *identity->kind;
    constexpr std::string_view kBases[] = {"setting", "file", "name", "shape", "default"};
    cooked.report.kind = kind.name;
    cooked.report.kind_reason = identity->reason;
    cooked.report.kind_basis = kBases[static_cast<int>(identity->basis)];
    if (kind.recipe.steps.empty()) {
        describe_art(source.scene, group, source_settings, cooked.report);
        return cooked;
    }
    Findings notes = drop_scenery_settings(kind, group, source_settings, settings);

    CookContext work{kind, source.scene, source_settings, settings, def.executor, def.draw_fit, cooked.report, group};
    work.identity = *identity;
    if (identity->subject.thing != nullptr) work.form = identity->subject.thing->form;
    work.asset = {
        cooked.report.source, cooked.report.kind, {source.path, source.hash, settings.import.scale, up_axis(settings)}};
    if (!group.name.empty() && group.kind.empty()) {
        work.asset.source.nodes.assign(group.tops.begin(), group.tops.end());
        work.asset.source.pivot = source.scene.nodes[group.tops[0]].world.translation;
    }
    for (const int node : group.nodes) {
        if (source.scene.nodes[node].role == NodeRole::kCollider) work.asset.source.proxies.push_back(node);
    }
    if (const auto edit = kind.recipe.edit_scene; edit != nullptr)
        std::ranges::move(edit(source.scene, group, source_settings, settings), std::back_inserter(notes));
    if (!prepare(work, std::move(notes))) return cooked;
    for (const auto step : kind.recipe.steps) {
        if (const physcore::Result<> done = step(work); !done) return physcore::fail(done.error());
        if (!work.refused) continue;
        blame_the_scale_if_doubted(cooked.report);
        return cooked;
    }
    cooked.report.motion = motion_text(work);
    cooked.preview = {preview_scene(source.scene, group.with_host(), work.asset.source.pivot), std::move(work.visuals)};
    // What is cooked may be drawn with a material that no mesh has. In a kit, each part would hold those of all others.
    if (work.asset.source.nodes.empty()) cooked.preview.scene.materials = source.scene.materials;
    cooked.openings = std::move(work.openings);
    cooked.asset = std::move(work.asset);
    return cooked;
}

}  // namespace pipelines
