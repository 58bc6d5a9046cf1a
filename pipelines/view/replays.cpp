#include "pipelines/view/replays.h"

#include <algorithm>
#include <map>

namespace pipelines {

using namespace formats;
using physcore::DAabb;

namespace {

/// For all of an asset's replays together. A pose packs into about 6 bytes, and a vertex into 1.5.
constexpr std::size_t kMostPoses = 120'000;
constexpr std::size_t kMostVertexSamples = 450'000;

std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

template <class Visit>
void for_each_part(ViewModel& model, Visit visit) {
    for (ViewLayer& layer : model.layers) std::ranges::for_each(layer.parts, visit);
    for (ViewReplay& replay : model.replays) std::ranges::for_each(replay.scenery, visit);
}

std::size_t last_frame_of(const Replay& replay) {
    std::size_t frames = 1;
    for (const ReplayTrack& track : replay.tracks) frames = std::max(frames, track.first_frame + track.poses.size());
    for (const ReplaySeries& series : replay.series) frames = std::max(frames, series.values.size());
    for (const ReplayDeformation& deformation : replay.deformations)
        frames = std::max(frames, (deformation.positions.size() - 1) * deformation.frame_step + 1);
    return frames - 1;
}

/// A bone follows the track that names its node, or the nearest above it, or else the one that moves the asset.
void assign_bones(const Scene& scene, const ViewArt& art, ViewReplay& replay) {
    const std::vector<ReplayTrack>& tracks = replay.about.tracks;
    std::vector<int> track_of_node(scene.nodes.size(), -1);
    for (int track = static_cast<int>(tracks.size()) - 1; track >= 0; --track) {
        if (tracks[track].moves_asset) replay.asset_track = track;
        for (const int node : tracks[track].nodes) track_of_node.at(node) = track;
    }
    if (std::ranges::all_of(track_of_node, [](int track) { return track < 0; })) return;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const int parent = scene.nodes[node].parent;
        if (track_of_node[node] < 0) track_of_node[node] = parent < 0 ? replay.asset_track : track_of_node[parent];
    }
    for (const ViewBone& bone : art.bones) replay.bone_tracks.push_back(track_of_node[bone.node]);
}

ViewTrack thinned(const ReplayTrack& track, const DAabb& bounds, std::size_t step) {
    const std::size_t last = track.poses.size() - 1;
    ViewTrack result{track.name, track.first_frame, track.first_frame + last, step, bounds};
    for (std::size_t key = 0; key <= divide_up(last, step); ++key) {
        const physcore::DTransform& pose = track.poses[std::min(key * step, last)];
        result.keys.push_back({pose * bounds.center(), pose.rotation});
    }
    return result;
}

void reduce_tracks(ViewModel& model, const Scene& scene, const ViewMesh& art_at_rest) {
    std::vector<DAabb> bone_bounds(model.art.bones.size());
    for (const ViewVertex& vertex : art_at_rest.vertices)
        bone_bounds[vertex.bones[0]].add(model.origin + to_double(vertex.position));
    std::map<std::string, DAabb> layer_bounds;
    for (const ViewLayer& layer : model.layers) {
        for (const ViewPart& part : layer.parts) layer_bounds[part.about.track].add(bounds_of_part(part));
    }
    std::size_t poses = 1;
    for (const ViewReplay& replay : model.replays) {
        for (const ReplayTrack& track : replay.about.tracks) poses += track.poses.size();
    }

    for (ViewReplay& replay : model.replays) {
        assign_bones(scene, model.art, replay);
        std::map<std::string, DAabb> named = layer_bounds;
        for (const ViewPart& part : replay.scenery) named[part.about.track].add(bounds_of_part(part));
        std::vector<DAabb> moved(replay.about.tracks.size());
        for (std::size_t bone = 0; bone < replay.bone_tracks.size(); ++bone) {
            if (replay.bone_tracks[bone] >= 0) moved[replay.bone_tracks[bone]].add(bone_bounds[bone]);
        }
        for (std::size_t index = 0; index < moved.size(); ++index) {
            const ReplayTrack& track = replay.about.tracks[index];
            if (!track.name.empty()) moved[index].add(named[track.name]);
            if (track.moves_asset) moved[index].add(model.bounds);
            if (moved[index].empty()) moved[index].add(model.bounds.center());
            replay.tracks.push_back(thinned(track, moved[index], divide_up(poses, kMostPoses)));
        }
        replay.about.tracks.clear();
    }
}

template <class T>
void thin_samples(std::vector<std::vector<T>>& samples, std::size_t step, const std::vector<std::uint32_t>& vertices) {
    std::vector<std::vector<T>> kept;
    for (std::size_t sample = 0; !samples.empty() && sample <= divide_up(samples.size() - 1, step); ++sample) {
        const std::vector<T>& all = samples[std::min(sample * step, samples.size() - 1)];
        kept.emplace_back();
        for (const std::uint32_t vertex : vertices) kept.back().push_back(vertex < all.size() ? all[vertex] : T{});
    }
    samples = std::move(kept);
}

void reduce_deformations(ViewModel& model) {
    // In the order of first use, in which neighbours follow each other and so pack well.
    std::map<std::string, std::vector<std::uint32_t>> used;
    std::map<std::string, std::map<std::uint32_t, std::uint32_t>> renamed;
    for_each_part(model, [&](ViewPart& part) {
        if (!part.deforms) return;
        std::vector<std::uint32_t>& order = used[part.about.track];
        auto& names = renamed[part.about.track];
        for (ViewVertex& vertex : part.mesh.vertices) {
            const auto [entry, is_new] = names.try_emplace(vertex.source, order.size());
            if (is_new) order.push_back(vertex.source);
            vertex.source = entry->second;
        }
    });
    std::size_t samples = 1;
    for (ViewReplay& replay : model.replays) {
        std::erase_if(replay.about.deformations, [&](const ReplayDeformation& d) { return used[d.name].empty(); });
        for (const ReplayDeformation& d : replay.about.deformations)
            samples += d.positions.size() * used[d.name].size();
    }
    const std::size_t step = divide_up(samples, kMostVertexSamples);
    for (ViewReplay& replay : model.replays) {
        for (ReplayDeformation& deformation : replay.about.deformations) {
            deformation.frame_step *= step;
            thin_samples(deformation.positions, step, used[deformation.name]);
            thin_samples(deformation.values, step, used[deformation.name]);
        }
    }
}

}  // namespace

DAabb bounds_of_part(const ViewPart& part) {
    DAabb bounds;
    for (const ViewVertex& vertex : part.mesh.vertices) bounds.add(part.about.pose * to_double(vertex.position));
    return bounds;
}

void reduce_replays(ViewModel& model, const Scene& scene, const ViewMesh& art_at_rest) {
    for (ViewReplay& replay : model.replays) {
        std::erase_if(replay.about.tracks, [](const ReplayTrack& track) { return track.poses.empty(); });
        std::erase_if(replay.about.deformations, [](const ReplayDeformation& d) { return d.positions.empty(); });
        replay.last_frame = last_frame_of(replay.about);
    }
    reduce_tracks(model, scene, art_at_rest);
    reduce_deformations(model);
}

}  // namespace pipelines
