#include "pipelines/core/cook/source_settings.h"

#include "formats/import/godot_scene.h"

#include <algorithm>

namespace pipelines {

using formats::Settings;
using formats::SettingsLayer;

Settings OuterSettings::resolve() const {
    std::vector<SettingsLayer> layers = project;
    layers.insert(layers.end(), overrides.begin(), overrides.end());
    return formats::resolve_settings(layers);
}

physcore::Result<SourceSettings> SourceSettings::make(const formats::Scene& scene, const OuterSettings& outer) {
    SourceSettings settings(scene, outer);
    auto extras = formats::parse_settings(scene.settings, "the file's physcook extras");
    if (!extras) return physcore::fail(extras.error());
    settings.scene_extras_ = std::move(*extras);
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const formats::SceneNode& node = scene.nodes[index];
        if (node.settings.empty()) continue;
        extras = formats::parse_settings(node.settings, "the physcook extras of \"" + node.name + "\"");
        if (!extras) return physcore::fail(extras.error());
        settings.node_extras_.resize(scene.nodes.size());
        settings.node_extras_[index] = std::move(*extras);
    }
    return settings;
}

Settings SourceSettings::for_asset(std::span<const int> nodes, int top) const {
    const std::vector<int> path = path_to(top);
    std::vector<int> extras_of = path;
    extras_of.insert(extras_of.end(), nodes.rbegin(), nodes.rend());
    Settings settings = resolve(extras_of, path);
    // A cape marked as cloth does not make cloth of the knight.
    settings.kind = resolve(path, path).kind;
    return settings;
}

Settings SourceSettings::for_asset_alone(std::span<const int> nodes, int top) const {
    OuterSettings picked = *outer_;
    for (std::vector<SettingsLayer>* layers : {&picked.project, &picked.overrides}) {
        for (SettingsLayer& layer : *layers) {
            if (layer.is_project_wide()) layer.assignments.clear();
        }
    }
    SourceSettings narrow = *this;
    narrow.outer_ = &picked;
    return narrow.for_asset(nodes, top);
}

Settings SourceSettings::for_node(int node) const {
    const std::vector<int> path = path_to(node);
    return resolve(path, path);
}

Settings SourceSettings::for_node_alone(int node) const { return resolve({&node, 1}, {&node, 1}); }

Settings SourceSettings::resolve(std::span<const int> extras_of, std::span<const int> names_of) const {
    std::vector<SettingsLayer> layers = outer_->project;
    // What was only worked out gives way to all that somebody wrote.
    layers.insert(formats::is_from_godot(*scene_) ? layers.begin() : layers.end(), scene_extras_);
    for (const int node : extras_of) {
        if (!scene_->nodes[node].settings.empty()) layers.push_back(node_extras_[node]);
    }
    layers.insert(layers.end(), outer_->overrides.begin(), outer_->overrides.end());
    std::vector<std::string> names;
    for (const int node : names_of) names.push_back(scene_->nodes[node].name);
    return formats::resolve_settings(layers, names);
}

std::vector<int> SourceSettings::path_to(int node) const {
    std::vector<int> path;
    for (; node >= 0; node = scene_->nodes[node].parent) path.push_back(node);
    std::ranges::reverse(path);
    return path;
}

}  // namespace pipelines
