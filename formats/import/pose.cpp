#include "formats/import/pose.h"

#include <algorithm>
#include <optional>

namespace formats {
namespace {

using ChannelValue = std::array<double, 4>;

struct LocalParts {
    DVec3 translation;
    DQuat rotation;
    DVec3 scale;
};

/// An animated node has no shear. A mirror is put in X.
LocalParts take_apart(const Affine& local) {
    const DMat3& m = local.linear;
    const DVec3 scale{determinant(m) < 0 ? -length(m.x) : length(m.x), length(m.y), length(m.z)};
    if (scale.x * scale.y * scale.z == 0) return {local.translation, {}, scale};
    return {local.translation, normalize(to_quaternion(DMat3{m.x / scale.x, m.y / scale.y, m.z / scale.z})), scale};
}

/// The weights of two keys that turn at an even rate, the shorter way round.
std::array<double, 2> slerp_weights(double cosine, double t) {
    const double side = cosine < 0 ? -1 : 1;
    if (std::abs(cosine) > 1 - 1e-9) return {1 - t, side * t};
    const double angle = physcore::trig::acos(std::abs(cosine));
    return {physcore::trig::sin((1 - t) * angle), side * physcore::trig::sin(t * angle)};
}

/// A rotation comes out unnormalised.
ChannelValue sample_channel(const ClipChannel& channel, double seconds) {
    const std::size_t width = channel.target == ChannelTarget::kRotation ? 4 : 3;
    const bool cubic = channel.interpolation == Interpolation::kCubicSpline;
    // `slot` is -1 for a cubic key's in-tangent, and 1 for its out-tangent.
    const auto key = [&](std::size_t index, int slot = 0) {
        ChannelValue value{};
        std::copy_n(&channel.values[(cubic ? 3 * index + 1 + slot : index) * width], width, value.begin());
        return value;
    };
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(channel.times, seconds) - channel.times.begin());
    if (next == 0) return key(0);
    if (next == channel.times.size() || channel.interpolation == Interpolation::kStep) return key(next - 1);

    const double span = double{channel.times[next]} - channel.times[next - 1];
    const double t = (seconds - channel.times[next - 1]) / span;
    const ChannelValue a = key(next - 1);
    const ChannelValue b = key(next);
    ChannelValue sum{};
    const auto add = [&](const ChannelValue& value, double weight) {
        for (std::size_t k = 0; k < width; ++k) sum[k] += weight * value[k];
    };
    std::array<double, 2> weights{1 - t, t};
    if (cubic) {
        weights = {1 - t * t * (3 - 2 * t), t * t * (3 - 2 * t)};
        add(key(next - 1, 1), span * t * (1 - t) * (1 - t));
        add(key(next, -1), -span * t * t * (1 - t));
    } else if (width == 4) {
        weights = slerp_weights(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3], t);
    }
    add(a, weights[0]);
    add(b, weights[1]);
    return sum;
}

}  // namespace

ScenePose saved_pose(const Scene& scene) {
    ScenePose pose(scene.nodes.size());
    std::ranges::transform(scene.nodes, pose.begin(), &SceneNode::world);
    return pose;
}

ScenePose sample_clip(const Scene& scene, const SceneClip& clip, double seconds) {
    std::vector<std::optional<LocalParts>> animated(scene.nodes.size());
    for (const ClipChannel& channel : clip.channels) {
        std::optional<LocalParts>& parts = animated[channel.node];
        if (!parts) parts = take_apart(scene.nodes[channel.node].local);
        const auto [x, y, z, w] = sample_channel(channel, seconds);
        if (channel.target == ChannelTarget::kTranslation) parts->translation = {x, y, z};
        if (channel.target == ChannelTarget::kRotation) parts->rotation = normalize(DQuat{x, y, z, w});
        if (channel.target == ChannelTarget::kScale) parts->scale = {x, y, z};
    }
    ScenePose pose(scene.nodes.size());
    for (std::size_t index = 0; index < pose.size(); ++index) {
        const SceneNode& node = scene.nodes[index];
        const std::optional<LocalParts>& parts = animated[index];
        pose[index] = (node.parent < 0 ? scene.root : pose[node.parent]) *
                      (parts ? make_affine(parts->translation, parts->rotation, parts->scale) : node.local);
    }
    return pose;
}

}  // namespace formats
