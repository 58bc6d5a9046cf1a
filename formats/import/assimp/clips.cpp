#include "formats/import/assimp/reader.h"

#include <algorithm>

namespace formats::importing {
namespace {

/// Assimp's own assumption for a file that names no rate.
constexpr double kUsualTicksPerSecond = 25;

/// A turn about a pivot moves the node along an arc, which straight lines between sparse keys would cut.
constexpr double kArcStepSeconds = 1.0 / 30;
constexpr double kMaxStepsBetweenKeys = 32;

/// The moving links of one node's chain.
using Tracks = std::map<std::string_view, const aiNodeAnim*>;

DVec3 value_of(const aiVectorKey& key) { return to_vector(key.mValue); }
DQuat value_of(const aiQuatKey& key) {
    return normalize(DQuat{key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
}
DVec3 blend(DVec3 a, DVec3 b, double t) { return lerp(a, b, t); }
DQuat blend(DQuat a, DQuat b, double t) { return nlerp(a, b, t); }

void add_key(ClipChannel& channel, double seconds, DVec3 v) {
    const physcore::Vec3 single = to_float(v);
    channel.times.push_back(static_cast<float>(seconds));
    channel.values.insert(channel.values.end(), {single.x, single.y, single.z});
}

void add_key(ClipChannel& channel, double seconds, DQuat q) {
    add_key(channel, seconds, q.xyz());
    channel.values.push_back(static_cast<float>(q.w));
}

template <class Key>
void copy_keys(std::span<const Key> keys, ClipChannel channel, double rate, SceneClip& clip) {
    for (const Key& key : keys) add_key(channel, key.mTime / rate, value_of(key));
    if (!keys.empty()) clip.channels.push_back(std::move(channel));
}

void copy_track(const aiNodeAnim& track, int node, double rate, SceneClip& clip) {
    copy_keys(array_of(track.mPositionKeys, track.mNumPositionKeys), {node, ChannelTarget::kTranslation}, rate, clip);
    copy_keys(array_of(track.mRotationKeys, track.mNumRotationKeys), {node, ChannelTarget::kRotation}, rate, clip);
    copy_keys(array_of(track.mScalingKeys, track.mNumScalingKeys), {node, ChannelTarget::kScale}, rate, clip);
}

template <class Key, class Value>
Value sample(std::span<const Key> keys, double tick, Value without_keys) {
    if (keys.empty()) return without_keys;
    const auto after = std::ranges::upper_bound(keys, tick, {}, &Key::mTime);
    if (after == keys.begin() || after == keys.end()) return value_of(after == keys.end() ? keys.back() : keys.front());
    const Key& before = after[-1];
    return blend(value_of(before), value_of(*after), (tick - before.mTime) / (after->mTime - before.mTime));
}

Affine sample(const aiNodeAnim& track, double tick) {
    return make_affine(sample(array_of(track.mPositionKeys, track.mNumPositionKeys), tick, DVec3{}),
                       sample(array_of(track.mRotationKeys, track.mNumRotationKeys), tick, DQuat{}),
                       sample(array_of(track.mScalingKeys, track.mNumScalingKeys), tick, DVec3{1, 1, 1}));
}

std::vector<double> sample_ticks(const Tracks& tracks, double rate) {
    std::vector<double> keyed;
    const auto add = [&](auto keys) {
        for (const auto& key : keys) {
            if (std::isfinite(key.mTime)) keyed.push_back(key.mTime);
        }
    };
    for (const auto& [name, track] : tracks) {
        add(array_of(track->mPositionKeys, track->mNumPositionKeys));
        add(array_of(track->mRotationKeys, track->mNumRotationKeys));
        add(array_of(track->mScalingKeys, track->mNumScalingKeys));
    }
    std::ranges::sort(keyed);
    std::vector<double> ticks;
    for (const double tick : keyed) {
        const double last = ticks.empty() ? tick : ticks.back();
        const auto steps = static_cast<int>(std::min((tick - last) / (rate * kArcStepSeconds), kMaxStepsBetweenKeys));
        for (int step = 1; step < steps; ++step) ticks.push_back(last + (tick - last) * step / steps);
        if (ticks.empty() || tick > last) ticks.push_back(tick);
    }
    return ticks;
}

/// Samples the product of a node's helpers, and splits it into translation, rotation and scale.
void bake_chain(const NodeChain& chain, const Tracks& tracks, int node, double rate, SceneClip& clip) {
    ClipChannel moves{node, ChannelTarget::kTranslation};
    ClipChannel turns{node, ChannelTarget::kRotation};
    ClipChannel scales{node, ChannelTarget::kScale};
    for (const double tick : sample_ticks(tracks, rate)) {
        Affine local;
        for (const aiNode* link : chain.links) {
            const auto track = tracks.find(text_of(link->mName));
            local = local * (track != tracks.end() ? sample(*track->second, tick) : to_affine(link->mTransformation));
        }
        const DMat3& m = local.linear;
        const double side = determinant(m) < 0 ? -1 : 1;
        const DMat3 axes{normalize(m.x * side, {1, 0, 0}), normalize(m.y, {0, 1, 0}), normalize(m.z, {0, 0, 1})};
        add_key(moves, tick / rate, local.translation);
        add_key(turns, tick / rate, to_quaternion(axes));
        add_key(scales, tick / rate, DVec3{side * length(m.x), length(m.y), length(m.z)});
    }
    if (!moves.times.empty()) clip.channels.insert(clip.channels.end(), {moves, turns, scales});
}

SceneClip read_clip(const AssimpReader& reader, const aiAnimation& source) {
    std::map<int, Tracks> by_node;
    for (const aiNodeAnim* track : array_of(source.mChannels, source.mNumChannels)) {
        if (track == nullptr) continue;
        const auto node = reader.nodes_by_name.find(text_of(track->mNodeName));
        if (node != reader.nodes_by_name.end()) by_node[node->second][node->first] = track;
    }
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : kUsualTicksPerSecond;
    SceneClip clip{.name = std::string(text_of(source.mName))};
    for (const auto& [node, tracks] : by_node) {
        const NodeChain& chain = reader.chains[node];
        // A track of the node itself holds its whole transform, even where it has helpers.
        if (const auto own = tracks.find(text_of(chain.links.back()->mName)); own != tracks.end()) {
            copy_track(*own->second, node, rate, clip);
        } else {
            bake_chain(chain, tracks, node, rate, clip);
        }
    }
    return clip;
}

}  // namespace

void read_clips(AssimpReader& reader) {
    for (const aiAnimation* clip : array_of(reader.source.mAnimations, reader.source.mNumAnimations)) {
        if (clip != nullptr) reader.job.scene.clips.push_back(read_clip(reader, *clip));
    }
}

}  // namespace formats::importing
