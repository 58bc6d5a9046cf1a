#include "formats/text/matching.h"
#include "formats/text/quantity.h"
#include "physcore/geometry/shape_mesh.h"
#include "pipelines/kinds/character/cook/plan.h"
#include "pipelines/kinds/character/kind.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pipelines::character {
namespace {

/// Shapes that cover this much of the skin between them are a whole ragdoll, if there are enough of them. One that does
/// so alone, and is not for a bone with skin, is what the character walks in.
constexpr double kMostOfSkin = 0.6;
constexpr std::size_t kFewestForWhole = 5;

constexpr int kMergedHullVertices = 64;

/// The longest names that the collider's holds whole, such as "thigh.L" in "UCP_thigh_L_01". A number at its end may be
/// the bone's or only count the colliders, so a name without it is as good.
std::vector<int> bones_named_in(const Rig& rig, const Anatomy& anatomy, const std::string& name) {
    const auto own_words = [](std::string_view text) {
        return formats::words_of(text.substr(text.rfind(':') + 1), formats::WordParts::kAll);
    };
    const std::vector<std::string> words = own_words(name);
    std::vector<int> bones;
    std::ptrdiff_t longest = 1;
    for (const int bone : anatomy.order) {
        const std::vector<std::string> sought = own_words(rig.name(bone));
        if (sought.empty() || std::ranges::search(words, sought).empty()) continue;
        const auto length =
            std::ranges::count_if(sought, [](const std::string& word) { return word[0] < '0' || word[0] > '9'; });
        if (length > longest) bones.clear();
        if (length >= longest) bones.push_back(bone);
        longest = std::max(longest, length);
    }
    return bones;
}

class ShapeMatcher {
public:
    ShapeMatcher(const formats::Scene& scene, const Rig& rig, const Anatomy& anatomy)
        : scene_(scene), rig_(rig), anatomy_(anatomy), bone_of_(scene.nodes.size(), -1) {
        for (int bone = 0; bone < rig.bone_count(); ++bone) bone_of_[rig.ragdoll.bones[bone].node] = bone;
        // A body that is no bone itself is for the first bone that it carries.
        std::vector<int> first_below = bone_of_;
        for (std::size_t node = bone_of_.size(); node-- > 0;) {
            const int parent = scene.nodes[node].parent;
            if (parent >= 0 && bone_of_[parent] < 0 && first_below[node] >= 0) first_below[parent] = first_below[node];
        }
        for (const formats::SceneBody& body : scene.bodies) bone_of_[body.node] = first_below[body.node];
        for (std::size_t node = 0; node < bone_of_.size(); ++node) {
            if (bone_of_[node] < 0 && scene.nodes[node].parent >= 0)
                bone_of_[node] = bone_of_[scene.nodes[node].parent];
        }
    }

    /// A shape in the saved pose, moved with a bone to the bind pose.
    [[nodiscard]] physcore::RagdollBody bound_to(int bone, const physcore::Shape& shape,
                                                 const physcore::Transform& saved) const {
        return {bone, -1, rig_.ragdoll.def.bones[bone].bind * inverse(rig_.ragdoll.bones[bone].saved) * saved, shape};
    }

    /// -1 for one that is no part of a ragdoll.
    [[nodiscard]] int bone_for(const formats::SceneCollider& collider, const physcore::Shape& shape,
                               const physcore::Transform& saved) const {
        std::vector<double> covered(rig_.bone_count());
        for (const int bone : anatomy_.order) {
            const physcore::RagdollBody body = bound_to(bone, shape, saved);
            covered[bone] = static_cast<double>(std::ranges::count_if(anatomy_[bone].skin, [&](DVec3 point) {
                return distance_outside(body, point) < kCoverReach * rig_.size;
            }));
        }
        const auto by_cover = [&](int bone) { return covered[bone]; };
        int stated = bone_of_[collider.node];
        if (stated >= 0 && !anatomy_[stated].present) stated = -1;
        std::vector<int> named = bones_named_in(rig_, anatomy_, scene_.nodes[collider.node].name);
        if (named.empty() && collider.body >= 0)
            named = bones_named_in(rig_, anatomy_, scene_.nodes[scene_.bodies[collider.body].node].name);
        if (!named.empty() && std::ranges::count(named, stated) == 0) stated = std::ranges::max(named, {}, by_cover);

        const double all = std::accumulate(covered.begin(), covered.end(), 0.0);
        if (all > kMostOfSkin * static_cast<double>(rig_.samples.size()) && (stated < 0 || covered[stated] < all / 2))
            return -1;
        if (stated >= 0 || all == 0) return stated;

        // Of the bones whose skin it holds, the top one leads.
        const auto is_held = [&](int bone) {
            return bone >= 0 && covered[bone] > kMostOfSkin * static_cast<double>(anatomy_[bone].skin.size());
        };
        int bone = std::ranges::max(anatomy_.order, {}, by_cover);
        while (is_held(anatomy_[bone].parent) && covered[anatomy_[bone].parent] > covered[bone] / 3)
            bone = anatomy_[bone].parent;
        return bone;
    }

private:
    const formats::Scene& scene_;
    const Rig& rig_;
    const Anatomy& anatomy_;

    /// For each node, the nearest bone at or above it, or -1.
    std::vector<int> bone_of_;
};

/// The hull of two shapes, in the frame of the first.
physcore::Result<physcore::Shape> hull_of_both(const HandmadeBody& first, const physcore::RagdollBody& second) {
    std::vector<physcore::Vec3> points = physcore::shape_mesh(first.shape, 16).vertices;
    for (const physcore::Vec3 point : physcore::shape_mesh(second.shape, 16).vertices)
        points.push_back(inverse(first.bind) * (second.bind * point));
    return physcore::build_convex_hull(points, {kMergedHullVertices}).and_then([](physcore::ConvexHull hull) {
        return make_shape(std::move(hull));
    });
}

void note_names(std::vector<std::string> names, std::string_view what, std::string fix, HandmadeRagdoll& found) {
    constexpr std::size_t kListed = 4;
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    if (names.empty()) return;
    const std::size_t more = names.size() - std::min(names.size(), kListed);
    names.resize(names.size() - more);
    found.findings.push_back(raise({.rule = "import.ignored",
                                    .message = fmt::format("{}: \"{}\"{}.", what, fmt::join(names, "\", \""),
                                                           more > 0 ? fmt::format(" and {} more", more) : ""),
                                    .node = names[0],
                                    .fix = std::move(fix)}));
}

}  // namespace

HandmadeRagdoll find_handmade_bodies(const formats::Scene& scene, const Rig& rig, const Anatomy& anatomy,
                                     std::span<const ConvexShape> shapes) {
    if (shapes.empty()) return {};
    const ShapeMatcher matcher(scene, rig, anatomy);
    HandmadeRagdoll found;
    std::vector<std::string> unused;
    std::vector<std::string> merged;
    std::map<int, std::vector<int>> bones_of_body;
    for (const ConvexShape& given : shapes) {
        const formats::SceneCollider& collider = scene.colliders[given.tag];
        const auto shape =
            std::visit([](const auto& geometry) { return physcore::make_shape(geometry); }, given.geometry);
        const int bone = shape ? matcher.bone_for(collider, *shape, given.transform) : -1;
        if (collider.body >= 0) bones_of_body[collider.body].push_back(bone);
        if (bone < 0) {
            unused.push_back(scene.nodes[collider.node].name);
            continue;
        }
        const physcore::RagdollBody body = matcher.bound_to(bone, *shape, given.transform);
        const auto known = std::ranges::find(found.bodies, bone, &HandmadeBody::bone);
        if (known == found.bodies.end()) {
            found.bodies.push_back({bone, body.shape, body.bind});
        } else if (const physcore::Result<physcore::Shape> both = hull_of_both(*known, body)) {
            known->shape = *both;
            merged.push_back(rig.name(bone));
        }
    }
    // A mass is a bone's only if all of that body's shapes are.
    for (const auto& [body, bones] : bones_of_body) {
        if (bones[0] >= 0 && std::ranges::count(bones, bones[0]) == std::ssize(bones))
            std::ranges::find(found.bodies, bones[0], &HandmadeBody::bone)->mass_kg = scene.bodies[body].mass;
    }
    std::vector<physcore::RagdollBody> placed;
    placed.reserve(found.bodies.size());
    for (const HandmadeBody& body : found.bodies) placed.push_back({body.bone, -1, body.bind, body.shape});
    const auto covered = std::ranges::count_if(rig.samples, [&](const SkinSample& sample) {
        return std::ranges::any_of(placed, [&](const physcore::RagdollBody& body) {
            return distance_outside(body, sample.position) < kCoverReach * rig.size;
        });
    });
    found.is_whole = placed.size() >= kFewestForWhole &&
                     static_cast<double>(covered) > kMostOfSkin * static_cast<double>(rig.samples.size());
    note_names(std::move(unused), "Hand-made collision that is for no one bone was left out of the ragdoll",
               "If one is a part of the ragdoll, put it under its bone, or name it for that bone.", found);
    note_names(std::move(merged), "A body has one shape, so the hand-made ones of each of these became one hull",
               "Give each bone one shape.", found);
    return found;
}

}  // namespace pipelines::character
