// A figure without a skin, whose limbs are meshes on plain nodes.

#include "formats/import/placed_mesh.h"
#include "physcore/math/aabb.h"
#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/kinds/character/cook/anatomy.h"

#include <algorithm>
#include <limits>

namespace pipelines::character {
namespace {

/// Of the figure's longest side. A mesh that spans more is a whole body, and a limb is at least the second.
constexpr double kWholeBody = 0.85;
constexpr double kShortestPart = 0.16;

/// A part is a rod, which is jointed at an end, when it is this many times longer than wide.
constexpr double kRodLike = 1.4;

/// Of the character's size. An origin this near to a part is on it, and ends that are this much nearer to a holder than
/// one another are equally near.
constexpr double kOnPart = 0.04;
constexpr double kEquallyNear = 0.02;

/// For each node, whether a clip turns or moves it.
std::vector<char> animated_nodes(const formats::Scene& scene) {
    std::vector<char> animated(scene.nodes.size());
    for (const formats::SceneClip& clip : scene.clips) {
        for (const formats::ClipChannel& channel : clip.channels) {
            // Exporters key every node, whether it moves or not.
            const std::size_t width = channel.target == formats::ChannelTarget::kRotation ? 4 : 3;
            const bool varies = !std::equal(channel.values.begin() + static_cast<std::ptrdiff_t>(width),
                                            channel.values.end(), channel.values.begin());
            if (varies && channel.target != formats::ChannelTarget::kScale) animated[channel.node] = 1;
        }
    }
    return animated;
}

/// For each node, how many of the solid meshes are at it or below it.
std::vector<int> count_parts(const formats::Scene& scene, std::span<const int> nodes) {
    std::vector<int> counts(scene.nodes.size());
    for (const int node : nodes) counts[node] = int{is_solid_mesh(scene.nodes[node])};
    for (std::size_t node = counts.size(); node-- > 0;) {
        if (scene.nodes[node].parent >= 0) counts[scene.nodes[node].parent] += counts[node];
    }
    return counts;
}

/// Where a part may be jointed: at the ends of a rod, or else in the middle of any side.
std::vector<DVec3> ends_of(const std::vector<DVec3>& skin, DQuat node_axes) {
    const Spread spread = spread_of(skin);
    const bool is_rod = spread.deviations.x > kRodLike * spread.deviations.y;
    const physcore::DMat3 axes = is_rod ? spread.axes : to_matrix(node_axes);
    physcore::DAabb bounds;
    for (const DVec3 point : skin) bounds.add(transpose(axes) * point);
    std::vector<DVec3> ends;
    for (int axis = 0; axis < (is_rod ? 1 : 3); ++axis) {
        for (const double way : {-0.5, 0.5})
            ends.push_back(axes * bounds.center() + axes[axis] * (way * bounds.size()[axis]));
    }
    return ends;
}

}  // namespace

bool is_figure_of_parts(const formats::Scene& scene, std::span<const int> nodes) {
    const std::vector<char> animated = animated_nodes(scene);
    const std::vector<int> counts = count_parts(scene, nodes);
    physcore::DAabb whole;
    std::vector<DVec3> sizes;
    for (const int node : nodes) {
        if (!is_solid_mesh(scene.nodes[node])) continue;
        physcore::DAabb bounds;
        for (const DVec3 point : formats::place_mesh(scene, scene.nodes[node]).positions) bounds.add(point);
        if (bounds.empty()) continue;
        whole.add(bounds);
        sizes.push_back(bounds.size());
    }
    const auto moves_a_part = [&](int node) {
        return animated[node] != 0 && counts[node] > 0 && counts[node] < std::ssize(sizes);
    };
    if (std::ranges::count_if(nodes, moves_a_part) >= 2) return true;

    // Shoes and gloves come in pairs too, but are short, and lie on a body that spans the figure.
    const double span = max_component(whole.size());
    int paired = 0;
    for (const DVec3 size : sizes) {
        if (min_component(size - whole.size() * kWholeBody) > 0) return false;
        const auto is_alike = [&](DVec3 other) { return std::abs(length(other) / length(size) - 1) < 0.05; };
        paired += int{max_component(size) > kShortestPart * span && std::ranges::count_if(sizes, is_alike) > 1};
    }
    return paired >= 4;
}

std::vector<char> find_part_bones(const formats::Scene& scene, std::span<const int> nodes) {
    const std::vector<char> animated = animated_nodes(scene);
    const std::vector<int> counts = count_parts(scene, nodes);
    const auto total = std::ranges::count_if(nodes, [&](int node) { return is_solid_mesh(scene.nodes[node]); });
    std::vector<char> is_bone(scene.nodes.size());
    for (const int index : nodes) {
        const formats::SceneNode& node = scene.nodes[index];
        // Nodes that only hold the whole figure place it in the game.
        const auto holds_all = [&](int child) { return counts[child] == total; };
        is_bone[index] = static_cast<char>(counts[index] > 0 && std::ranges::none_of(node.children, holds_all));
    }
    // A mesh that stays put on an empty node is drawn for that node, which is the joint. Of several on a node that is
    // not animated, any may be a limb.
    for (const int index : nodes) {
        if (is_bone[index] == 0 || is_solid_mesh(scene.nodes[index])) continue;
        std::vector<int> drawn = scene.nodes[index].children;
        std::erase_if(drawn, [&](int child) {
            return !is_solid_mesh(scene.nodes[child]) || counts[child] != 1 || animated[child] != 0;
        });
        if (drawn.size() > 1 && (animated[index] == 0 || counts[index] == total)) continue;
        for (const int child : drawn) is_bone[child] = 0;
    }
    return is_bone;
}

void place_part_pivots(const formats::Scene& scene, Rig& rig) {
    const std::vector<char> animated = animated_nodes(scene);
    std::vector<std::vector<DVec3>> skins(rig.bone_count());
    for (const SkinSample& sample : rig.samples) skins[sample.bone].push_back(sample.position);
    const auto gap = [&](DVec3 point, int bone) {
        return distance_to(point, skins[bone], 1 + skins[bone].size() / 500);
    };

    struct Part {
        int bone = 0;
        std::vector<DVec3> ends;

        /// The best of its ends so far, and its gap from a part that has its place.
        DVec3 end;
        double cost = std::numeric_limits<double>::infinity();
        int holder = -1;
    };
    std::vector<Part> loose;
    for (int bone = 0; bone < rig.bone_count(); ++bone) {
        if (!skins[bone].empty())
            loose.push_back({bone, ends_of(skins[bone], to_double(rig.ragdoll.def.bones[bone].bind.rotation))});
    }
    // Outward from the part that is nearest the middle. Of ends that are equally near, as those of an arm that hangs
    // by the trunk are, the upper one is the joint.
    DVec3 middle;
    for (const SkinSample& sample : rig.samples) middle += sample.position / static_cast<double>(rig.samples.size());
    auto next = std::ranges::min_element(
        loose, {}, [&](const Part& part) { return distance(spread_of(skins[part.bone]).center, middle); });
    next->end = spread_of(skins[next->bone]).center;
    const double near = kEquallyNear * rig.size;
    while (next != loose.end()) {
        const Part placed = *next;
        loose.erase(next);
        const std::uint32_t node = rig.ragdoll.bones[placed.bone].node;
        const DVec3 origin = rig.position(placed.bone);
        const DVec3 center = spread_of(skins[placed.bone]).center;
        const bool is_at_joint = gap(origin, placed.bone) < kOnPart * rig.size &&
                                 distance(origin, placed.end) < 0.75 * distance(origin, center);
        // An empty node was put at a joint on purpose, unless it is a body's, which lies at its centre.
        const bool may_be_anywhere =
            scene.nodes[node].mesh >= 0 ||
            std::ranges::count(scene.bodies, static_cast<int>(node), &formats::SceneBody::node) > 0;
        if (animated[node] == 0 && may_be_anywhere && !is_at_joint) rig.pivots[placed.bone] = placed.end;
        // Parts share no skin, but this is how the anatomy learns of a joint that the hierarchy does not give.
        int above = rig.parent(placed.bone);
        while (above >= 0 && skins[above].empty()) above = rig.parent(above);
        if (above < 0 && placed.holder >= 0) rig.shared_skin[std::minmax(placed.bone, placed.holder)] = rig.sample_area;
        for (Part& part : loose) {
            for (const DVec3 end : part.ends) {
                const double cost = gap(end, placed.bone);
                if (cost > part.cost - near && (cost > part.cost + near || end.y <= part.end.y)) continue;
                part.end = end;
                part.cost = cost;
                part.holder = placed.bone;
            }
        }
        const double least = loose.empty() ? 0 : std::ranges::min_element(loose, {}, &Part::cost)->cost;
        next = std::ranges::max_element(
            loose, {}, [&](const Part& part) { return std::pair{part.cost < least + near, part.end.y}; });
    }
}

}  // namespace pipelines::character
