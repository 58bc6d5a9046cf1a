#include "pipelines/kinds/character/cook/creature_parts.h"

#include "pipelines/kinds/character/cook/plan.h"

#include <algorithm>

namespace pipelines::character {
namespace {

// Lengths are shares of the character's size.

/// A bone this near to another's mirror image is its twin, and a branch whose skin is this far from the plane of
/// symmetry is on one side.
constexpr double kMirrored = 0.02;
constexpr double kOffPlane = 0.015;

/// A limb that stands on the ground may be shorter than any other, which could be an ear.
constexpr double kShortestLeg = 0.07;
constexpr double kShortestOtherLimb = 0.14;

/// Of a neck or a tail, and of its last body.
constexpr double kShortestRun = 0.09;
constexpr double kShortestEnd = 0.075;

/// Bones that start this near to each other turn about one joint.
constexpr double kSameJoint = 0.03;

/// A run goes on while a child has this share of its skin, which a jaw has not.
constexpr double kRunGoesOn = 0.35;

/// Each of two feelers, ears or antlers has less of the skin than this.
constexpr double kFeelerSkin = 0.06;

constexpr DVec3 kWorldUp{0, 1, 0};

struct Mirror {
    DVec3 point;
    DVec3 normal;

    [[nodiscard]] double side(DVec3 at) const { return dot(at - point, normal); }
    [[nodiscard]] DVec3 image(DVec3 at) const { return at - normal * (2 * side(at)); }
};

/// Of the planes between two like branches, the one that mirrors the bones with most skin. Nothing for a snake.
std::optional<Mirror> find_mirror(const Rig& rig, const Anatomy& anatomy) {
    constexpr std::size_t kMostBones = 128;
    constexpr int kMostPlanes = 32;
    std::vector<int> bones = anatomy.order;
    std::ranges::stable_sort(bones, std::greater{}, [&](int bone) { return anatomy[bone].share; });
    bones.resize(std::min(bones.size(), kMostBones));
    std::optional<Mirror> best;
    double most = 0.4 * static_cast<double>(rig.samples.size());
    int tried = 0;
    for (auto a = bones.begin(); a != bones.end(); ++a) {
        for (auto b = a + 1; b != bones.end() && anatomy[*b].share > 0.7 * anatomy[*a].share; ++b) {
            if (anatomy.is_within(*a, *b) || anatomy.is_within(*b, *a)) continue;
            if (std::abs(anatomy[*a].reach - anatomy[*b].reach) > 0.1 * anatomy[*a].reach) continue;
            // Bones are mirrored exactly, and samples only on average.
            const bool start_apart = distance(rig.position(*a), rig.position(*b)) > kMirrored * rig.size;
            const DVec3 first = start_apart ? rig.position(*a) : anatomy[*a].centroid;
            const DVec3 second = start_apart ? rig.position(*b) : anatomy[*b].centroid;
            if (first == second) continue;
            if (++tried > kMostPlanes) return best;
            const Mirror mirror{(first + second) / 2.0, normalize(first - second)};
            double mirrored = 0;
            for (const int bone : bones) {
                const auto is_twin = [&](int other) {
                    return distance(rig.position(other), mirror.image(rig.position(bone))) < kMirrored * rig.size &&
                           distance(anatomy[other].centroid, mirror.image(anatomy[bone].centroid)) <
                               4 * kMirrored * rig.size;
                };
                if (std::ranges::any_of(bones, is_twin)) mirrored += static_cast<double>(anatomy[bone].skin.size());
            }
            if (mirrored <= most) continue;
            most = mirrored;
            best = mirror;
        }
    }
    return best;
}

class CreatureSurveyor {
public:
    CreatureSurveyor(const Rig& rig, const Anatomy& anatomy)
        : rig_(rig), anatomy_(anatomy), taken_(rig.bone_count()), parts_{std::vector<char>(rig.bone_count())} {
        for (const SkinSample& sample : rig.samples) bounds_.add(sample.position);
    }

    CreatureParts run() {
        if (const std::optional<Mirror> mirror = find_mirror(rig_, anatomy_)) find_limbs(*mirror);
        const int top = anatomy_.order[0];
        parts_.in_trunk[top] = 1;
        if (parts_.limbs.empty()) {
            add_run(top);
            return parts_;
        }
        give_trunk_some_skin();
        for (const int bone : anatomy_.order) {
            if (parts_.in_trunk[bone] == 0 && parts_.in_trunk[anatomy_[bone].parent] != 0) consider(bone, 1);
        }
        std::ranges::stable_sort(parts_.runs, std::greater{}, [&](const Run& run) { return anatomy_[run[0]].share; });
        return parts_;
    }

private:
    [[nodiscard]] bool stands(int top) const {
        const auto is_low = [&](DVec3 point) { return point.y < bounds_.low.y + 0.15 * bounds_.size().y; };
        return anatomy_[top].centroid.y < rig_.position(top).y &&
               std::ranges::any_of(anatomy_.skin_within(top), is_low);
    }

    /// The branches on one side that have a twin on the other, each with that twin.
    [[nodiscard]] std::vector<std::array<int, 2>> find_twins(const Mirror& mirror) const {
        std::vector<int> sided;
        std::vector<char> is_aside(rig_.bone_count());
        for (const int bone : anatomy_.order) {
            const int parent = anatomy_[bone].parent;
            if (parent < 0) continue;
            // A bent neck or tail lies to one side too, but has no twin, and a bent spine has limbs on both sides.
            const double side = mirror.side(anatomy_[bone].centroid);
            const auto crosses = [&](int child) {
                return mirror.side(anatomy_[child].centroid) * side < 0 &&
                       anatomy_[child].share > 0.15 * anatomy_[bone].share;
            };
            is_aside[bone] = static_cast<char>(is_aside[parent] != 0 ||
                                               (std::abs(side) > kOffPlane * rig_.size && anatomy_[bone].share < 0.45 &&
                                                std::ranges::none_of(anatomy_[bone].children, crosses)));
            if (is_aside[bone] != 0 && is_aside[parent] == 0 && anatomy_[bone].reach > kShortestLeg * rig_.size)
                sided.push_back(bone);
        }
        std::ranges::stable_sort(sided, std::greater{}, [&](int bone) { return anatomy_[bone].share; });
        std::vector<std::array<int, 2>> twins;
        while (sided.size() > 1) {
            const int first = sided[0];
            sided.erase(sided.begin());
            const auto mismatch = [&](int other) {
                return distance(anatomy_[other].centroid, mirror.image(anatomy_[first].centroid)) +
                       std::abs(anatomy_[other].reach - anatomy_[first].reach) / 2;
            };
            const auto second = std::ranges::min_element(sided, {}, mismatch);
            const bool is_opposite =
                mirror.side(anatomy_[first].centroid) * mirror.side(anatomy_[*second].centroid) < 0;
            if (!is_opposite || mismatch(*second) > 0.4 * anatomy_[first].reach) continue;
            twins.push_back({first, *second});
            sided.erase(second);
        }
        return twins;
    }

    /// Whether little but these twins and their like grows from the bone that holds them.
    [[nodiscard]] bool is_on_head(int root, const std::vector<std::array<int, 2>>& twins) const {
        const int hub = anatomy_[root].parent;
        double rest = anatomy_[hub].share;
        for (const std::array<int, 2>& pair : twins) {
            if (!anatomy_.is_within(pair[0], hub)) continue;
            if (stands(pair[0]) || anatomy_[pair[0]].share > kFeelerSkin) return false;
            rest -= 2 * anatomy_[pair[0]].share;
        }
        const double own = static_cast<double>(anatomy_[hub].skin.size()) / static_cast<double>(rig_.samples.size());
        return anatomy_[hub].parent >= 0 && own > kRunGoesOn * rest;
    }

    /// A collar bone, a shoulder blade or half of a pelvis reaches from the spine out to the side of the trunk.
    [[nodiscard]] std::vector<int> path_from_hip(int root, const Mirror& mirror, double half_width) const {
        std::vector<int> path = limb_path(anatomy_, root);
        while (path.size() > 2) {
            const double out = std::abs(mirror.side(rig_.position(path[1])));
            const double link = distance(rig_.position(path[0]), rig_.position(path[1]));
            const bool is_collar = std::abs(mirror.side(rig_.position(path[0]))) < 0.7 * out &&
                                   out < 1.2 * half_width && link < 0.33 * anatomy_[path[0]].reach;
            if (!is_collar && link > 0.05 * anatomy_[path[0]].reach) break;
            path.erase(path.begin());
        }
        return path;
    }

    void find_limbs(const Mirror& mirror) {
        const std::vector<std::array<int, 2>> twins = find_twins(mirror);
        std::vector<std::array<int, 2>> on_trunk = twins;
        std::erase_if(on_trunk, [&](const std::array<int, 2>& pair) { return is_on_head(pair[0], twins); });
        double half_width = 0;
        for (const int bone : anatomy_.order) {
            const auto holds = [&](const std::array<int, 2>& pair) {
                return anatomy_.is_within(pair[0], bone) && pair[0] != bone;
            };
            if (std::ranges::none_of(on_trunk, holds)) continue;
            for (const DVec3 point : anatomy_[bone].skin)
                half_width = std::max(half_width, std::abs(mirror.side(point)));
        }
        for (const auto [first, second] : twins) {
            taken_[first] = taken_[second] = 1;
            const bool is_leg = stands(first) && !anatomy_[first].is_flat();
            if (!is_leg && anatomy_[first].reach < kShortestOtherLimb * rig_.size) continue;
            if (is_strand(rig_, anatomy_, first) || is_on_head(first, twins)) {
                parts_.drapes.insert(parts_.drapes.end(), {first, second});
                continue;
            }
            // Bones for the flanks, the breast or the shoulder blades stay within the body.
            const bool is_short =
                anatomy_[first].children.empty() || anatomy_[first].reach < 2 * kShortestOtherLimb * rig_.size;
            if (!is_leg && is_short && anatomy_.main_path(first).size() < 4 &&
                std::abs(mirror.side(anatomy_[first].centroid)) < half_width)
                continue;
            parts_.limbs.push_back(
                {path_from_hip(first, mirror, half_width), path_from_hip(second, mirror, half_width)});
            for (const int root : {first, second}) {
                for (int bone = anatomy_[root].parent; bone >= 0; bone = anatomy_[bone].parent)
                    parts_.in_trunk[bone] = 1;
            }
        }
    }

    /// Legs may hang from a bone without skin, beside the bone of the body.
    void give_trunk_some_skin() {
        std::size_t skin = 0;
        int largest = -1;
        for (const int bone : anatomy_.order) {
            if (parts_.in_trunk[bone] != 0) {
                skin += anatomy_[bone].skin.size();
            } else if (taken_[bone] == 0 && parts_.in_trunk[anatomy_[bone].parent] != 0 &&
                       (largest < 0 || anatomy_[bone].share > anatomy_[largest].share)) {
                largest = bone;
            }
        }
        if (largest >= 0 && 50 * skin < rig_.samples.size()) parts_.in_trunk[largest] = 1;
    }

    /// Makes a run of a branch that has at least so many bones in a row, if it is more than a bulge.
    void consider(int top, std::size_t least_bones) {
        const AnatomyBone& branch = anatomy_[top];
        if (taken_[top] != 0 || branch.reach < kShortestRun * rig_.size || branch.share < 0.005) return;
        const bool is_belly =
            branch.children.empty() && dot(normalize(rig_.position(top) - branch.centroid), kWorldUp) > 0.7;
        if (is_belly) return;
        if (!branch.children.empty() && is_hanging_sheet(rig_, anatomy_, top, kWorldUp)) {
            parts_.drapes.push_back(top);
        } else if (anatomy_.main_path(top).size() >= least_bones) {
            add_run(top);
        }
    }

    /// The child that a run goes on through, or -1. A skull's or a face's bone starts where the head's does.
    [[nodiscard]] int next_in_run(int bone) const {
        int next = -1;
        double rest = anatomy_[bone].share;
        for (const int child : anatomy_[bone].children) {
            if (taken_[child] != 0) rest -= anatomy_[child].share;
            if (taken_[child] == 0 && (next < 0 || anatomy_[child].share > anatomy_[next].share)) next = child;
        }
        if (next < 0 || anatomy_[next].reach < kShortestEnd * rig_.size) return -1;
        const DVec3 link = rig_.position(next) - rig_.position(bone);
        const bool advances = dot(link, normalize(anatomy_[next].centroid - rig_.position(next))) > 0.004 * rig_.size;
        const bool is_first = anatomy_[bone].parent < 0 || anatomy_[bone].skin.empty();
        return (advances || is_first) && anatomy_[next].share > kRunGoesOn * rest ? next : -1;
    }

    void add_run(int top) {
        const auto are_together = [&](int a, int b) {
            return a >= 0 && b >= 0 && distance(rig_.position(a), rig_.position(b)) < kSameJoint * rig_.size;
        };
        // A tail may hang from a bone that only shapes the rump.
        if (are_together(top, anatomy_[top].parent) && are_together(top, anatomy_[top].main_child))
            top = anatomy_[top].main_child;
        Run run;
        for (int bone = top; bone >= 0; bone = next_in_run(bone)) {
            run.push_back(bone);
            taken_[bone] = 1;
        }
        parts_.runs.push_back(run);
        for (const int bone : run) {
            for (const int child : anatomy_[bone].children) {
                if (bone == anatomy_.order[0]) {
                    consider(child, 1);
                } else if (!are_together(bone, child)) {
                    // A trunk or a tongue may grow from a head, and a second tail from the first.
                    consider(child, bone == run.back() ? 3 : 2);
                }
            }
        }
    }

    const Rig& rig_;
    const Anatomy& anatomy_;
    physcore::DAabb bounds_;

    /// For each bone: whether it starts one of two twins, or is in a run.
    std::vector<char> taken_;
    CreatureParts parts_;
};

}  // namespace

CreatureParts find_creature_parts(const Rig& rig, const Anatomy& anatomy) {
    return CreatureSurveyor(rig, anatomy).run();
}

}  // namespace pipelines::character
