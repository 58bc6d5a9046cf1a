#include "formats/import/gltf/reader.h"

namespace formats::importing {
namespace {

/// -1 for a node outside the scene.
int scene_node(const GltfReader& reader, JsonView index) {
    std::ignore = reader.file.entry("nodes", index);
    return reader.scene_nodes[index.whole()];
}

SceneSkin read_skin(GltfReader& reader, JsonView json) {
    SceneSkin skin{.name = std::string(json["name"].text())};
    for (const JsonView joint : json["joints"].items()) {
        skin.joints.push_back(scene_node(reader, joint));
        if (skin.joints.back() < 0) refuse("its joint nodes[{}] is not in the scene", joint.whole());
    }
    skin.inverse_binds.resize(skin.joints.size());
    if (!json["inverseBindMatrices"]) return skin;
    const Table<double> matrices = read_accessor(reader.job, reader.file, json["inverseBindMatrices"], 16);
    if (matrices.rows() < skin.joints.size()) refuse("it has fewer bind matrices than joints");
    for (std::size_t k = 0; k < skin.joints.size(); ++k) skin.inverse_binds[k] = to_affine(matrices.row(k));
    return skin;
}

void read_channel(GltfReader& reader, JsonView json, JsonView samplers, SceneClip& clip) {
    const std::string_view path = json["target"]["path"].text();
    if (!json["target"]["node"] || (path != "translation" && path != "rotation" && path != "scale")) return;
    ClipChannel channel{.node = scene_node(reader, json["target"]["node"])};
    if (channel.node < 0) return;
    if (path != "translation") channel.target = path == "rotation" ? ChannelTarget::kRotation : ChannelTarget::kScale;

    const JsonView sampler = samplers.at(json["sampler"].whole());
    if (sampler["interpolation"].text() == "STEP") channel.interpolation = Interpolation::kStep;
    if (sampler["interpolation"].text() == "CUBICSPLINE") channel.interpolation = Interpolation::kCubicSpline;
    const std::size_t width = channel.target == ChannelTarget::kRotation ? 4 : 3;
    const std::size_t per_key = channel.interpolation == Interpolation::kCubicSpline ? 3 * width : width;
    const std::vector<double> times = read_accessor(reader.job, reader.file, sampler["input"], 1).values;
    const std::vector<double> values = read_accessor(reader.job, reader.file, sampler["output"], width).values;
    if (times.empty() || values.size() != times.size() * per_key) refuse("its times and values differ in number");
    channel.times.assign(times.begin(), times.end());
    channel.values.assign(values.begin(), values.end());
    clip.channels.push_back(std::move(channel));
}

}  // namespace

void read_skins(GltfReader& reader) {
    Scene& scene = reader.job.scene;
    std::map<double, int> known;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].gltf_index < 0 || scene.nodes[node].mesh < 0) continue;
        const JsonView index = reader.file.entry("nodes", scene.nodes[node].gltf_index)["skin"];
        if (!index) continue;
        const auto [entry, is_new] = known.try_emplace(index.number(-1), -1);
        const auto read = [&] { scene.skins.push_back(read_skin(reader, reader.file.entry("skins", index))); };
        if (is_new && reader.job.optionally("a skin", read, node))
            entry->second = static_cast<int>(scene.skins.size()) - 1;
        scene.nodes[node].skin = entry->second;
    }
}

void read_clips(GltfReader& reader) {
    for (const JsonView json : reader.file.root()["animations"].items()) {
        SceneClip clip{.name = std::string(json["name"].text())};
        const std::string what = fmt::format("part of the clip \"{}\"", clip.name);
        for (const JsonView channel : json["channels"].items()) {
            reader.job.optionally(what, [&] { read_channel(reader, channel, json["samplers"], clip); });
        }
        reader.job.scene.clips.push_back(std::move(clip));
    }
}

}  // namespace formats::importing
