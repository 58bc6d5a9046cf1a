#include "pipelines/kinds/character/cook/anatomy.h"

#include <algorithm>
#include <limits>

namespace pipelines::character {
namespace {

/// Of the character's size. It parts arms and legs from ears and fingers.
constexpr double kShortestLimb = 0.13;

/// It parts twins, which may be posed or skinned a little differently, from two branches that only share a parent.
constexpr double kLeastLikeness = 0.45;

/// A limb's bones beyond these are fingers, or it is a tentacle.
constexpr std::size_t kMostLimbBones = 12;

/// A thigh, a shin or either half of an arm is more than this share of its limb. Less is a helper bone.
constexpr double kShortestSegment = 0.1;

/// What a measure of a limb should be, and how far off it is when it costs 1. Costs are in that unit throughout.
struct Expected {
    double value;
    double leeway;
};

/// The knee or the elbow is about halfway to the ankle or the wrist. With no bone there, the way is to the tip.
constexpr Expected kMiddleJoint{0.51, 0.07};
constexpr Expected kMiddleJointWithoutEnd{0.44, 0.08};

/// Of the limb's length: the bones passed over before the hip or shoulder, less what they reach out sideways.
constexpr Expected kPassedOver{0, 0.15};

/// Between the unit directions of its two halves. The leeway is a bend of 26 degrees.
constexpr Expected kBend{0, 0.45};

/// How far a twist bone lies off its segment's line, as a share of the segment.
constexpr Expected kKink{0, 0.06};

/// A telling name outweighs one measure that is somewhat off, but not a limb of the wrong shape.
constexpr double kHintWorth = 2;

/// Without a hand or a foot there is one measure fewer to be off, and most rigs have them.
constexpr double kCostOfNoEnd = 3;

/// Breaks a tie between bones at one place in favour of the one nearest the body.
constexpr double kCostPerBonePassed = 1e-3;

/// Shares of the way from the hip or shoulder to the tip, as in an adult.
struct LimbProportions {
    /// Of the first joint from the body's middle.
    Expected offset;

    /// Of the foot or the hand.
    Expected end;

    /// What it costs for the limb to be bound bent. Arms often are; a leg's sharpest corner is its ankle.
    double straightness;
    Hint lower_hint;
    Hint end_hint;
};

constexpr LimbProportions kLegProportions{{0.1, 0.12}, {0.18, 0.1}, 1, Hint::kKnee, Hint::kFoot};
constexpr LimbProportions kArmProportions{{0.27, 0.12}, {0.26, 0.1}, 0, Hint::kElbow, Hint::kHand};

double lesser_over_greater(double a, double b) { return a == b ? 1 : std::min(a, b) / std::max(a, b); }

double misfit(double value, Expected expected) {
    // Squared while it is small. A cartoon may be far off in one measure, which must not drown all the others.
    const double off = std::abs(value - expected.value) / expected.leeway;
    return off < 1 ? off * off : 2 * off - 1;
}

/// Scores a choice of joints along one limb. The lowest is the likeliest.
class LimbScorer {
public:
    LimbScorer(const Rig& rig, const Anatomy& anatomy, int root, int twin_root, const LimbProportions& expected)
        : path(limb_path(anatomy, root)), rig_(rig), anatomy_(anatomy), expected_(expected) {
        path.resize(std::min(path.size(), kMostLimbBones));
        const std::vector<int> twin = anatomy.main_path(twin_root);
        for (std::size_t link = 0; link < path.size(); ++link) {
            offsets_.push_back(distance(at(link), rig.position(twin[std::min(link, twin.size() - 1)])) / 2);
        }
    }

    /// `end` is past the path for a limb without one.
    [[nodiscard]] double cost(std::size_t upper, std::size_t lower, std::size_t end) const {
        const bool has_end = end < path.size();
        const DVec3 tip = anatomy_[path[lower]].tip;
        const double first = distance(at(upper), at(lower));
        const double second = distance(at(lower), has_end ? at(end) : tip);
        const double third = has_end ? distance(at(end), tip) : 0;
        const double whole = first + second + third;
        if (std::min(first, second) <= kShortestSegment * whole) return std::numeric_limits<double>::infinity();

        // What is passed over at the start should be a collar or hip bone: short, and reaching out from the middle.
        const double passed = distance(at(0), at(upper));
        const double outward = std::max(0.0, offsets_[upper] - offsets_[0]);
        double total = misfit(offsets_[upper] / whole, expected_.offset) +
                       misfit(std::max(0.0, passed - outward) / whole, kPassedOver) +
                       kCostPerBonePassed * static_cast<double>(upper);
        total += has_end ? misfit(first / (first + second), kMiddleJoint) + misfit(third / whole, expected_.end)
                         : misfit(first / whole, kMiddleJointWithoutEnd) + kCostOfNoEnd;
        total += kinks(upper, lower, at(lower)) + kinks(lower, end, has_end ? at(end) : tip);
        const DVec3 onward = normalize((has_end ? at(end) : tip) - at(lower));
        total += expected_.straightness * misfit(distance(normalize(at(lower) - at(upper)), onward), kBend);

        const auto hinted = [&](std::size_t link, Hint hint) { return suggests(rig_.name(path[link]), hint) ? 1 : 0; };
        const auto begins = [&](std::size_t link, Hint hint) { return hinted(link, hint) > hinted(link - 1, hint); };
        int hints = int{begins(lower, expected_.lower_hint)} - hinted(upper, Hint::kCollar) -
                    hinted(upper, Hint::kTwist) - hinted(lower, Hint::kTwist);
        if (has_end) hints += int{begins(end, expected_.end_hint)} - hinted(end, Hint::kTwist);
        return total - kHintWorth * hints;
    }

    std::vector<int> path;

private:
    [[nodiscard]] DVec3 at(std::size_t link) const { return rig_.position(path[link]); }

    /// A bone inside a segment is a twist bone, and so lies on its line.
    [[nodiscard]] double kinks(std::size_t first, std::size_t last, DVec3 end) const {
        const DVec3 segment = end - at(first);
        double total = 0;
        for (std::size_t link = first + 1; link < last; ++link) {
            total += misfit(length(across(at(link) - at(first), normalize(segment))) / length(segment), kKink);
        }
        return total;
    }

    const Rig& rig_;
    const Anatomy& anatomy_;
    const LimbProportions& expected_;

    /// Of each bone from the body's middle.
    std::vector<double> offsets_;
};

LimbJoints best_joints(const Rig& rig, const Anatomy& anatomy, const LimbScorer& scorer) {
    const std::vector<int>& path = scorer.path;
    // In one piece, unless a bone will do for the knee or the elbow.
    LimbJoints best{path[0], path[0], -1, anatomy[path[0]].centroid * 2.0 - rig.position(path[0])};
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t upper = 0; upper < path.size(); ++upper) {
        for (std::size_t lower = upper + 1; lower < path.size(); ++lower) {
            for (std::size_t end = lower + 1; end <= path.size(); ++end) {
                const double cost = scorer.cost(upper, lower, end);
                if (cost >= least) continue;
                least = cost;
                best = end < path.size() ? LimbJoints{path[upper], path[lower], path[end], rig.position(path[end])}
                                         : LimbJoints{path[upper], path[lower], -1, anatomy[path[lower]].tip};
            }
        }
    }
    return best;
}

}  // namespace

std::vector<LimbPair> find_limb_pairs(const Rig& rig, const Anatomy& anatomy) {
    // A skirt can have dozens of strands, and pairs of pairs are tried.
    constexpr std::size_t kMostPairs = 48;
    std::vector<LimbPair> pairs;
    for (const int hub : anatomy.order) {
        const auto length_of = [&](int root) {
            return anatomy[root].reach + distance(rig.position(hub), rig.position(root));
        };
        const auto span_of = [&](int root) { return distance(rig.position(hub), anatomy[root].centroid); };
        std::vector<int> roots = anatomy[hub].children;
        std::erase_if(roots, [&](int root) {
            return anatomy[root].reach < kShortestLimb * rig.size || is_strand(rig, anatomy, root);
        });
        for (const int a : roots) {
            for (const int b : roots) {
                if (a >= b) continue;
                const double lengths = lesser_over_greater(length_of(a), length_of(b));
                const double likeness = lengths * lengths * lesser_over_greater(span_of(a), span_of(b)) *
                                        std::sqrt(lesser_over_greater(anatomy[a].share, anatomy[b].share));
                if (likeness >= kLeastLikeness) pairs.push_back({hub, {a, b}, length_of(a), likeness});
            }
        }
    }
    std::ranges::stable_sort(pairs, std::greater{}, [&](const LimbPair& pair) {
        const AnatomyBone& root = anatomy[pair.roots[0]];
        return pair.likeness * pair.length * root.share * root.roundness;
    });
    pairs.resize(std::min(pairs.size(), kMostPairs));
    return pairs;
}

std::array<LimbJoints, 2> find_limb_joints(const Rig& rig, const Anatomy& anatomy, const LimbPair& pair, bool legs) {
    std::array<LimbJoints, 2> joints;
    for (int side = 0; side < 2; ++side) {
        const LimbScorer scorer(rig, anatomy, pair.roots[side], pair.roots[1 - side],
                                legs ? kLegProportions : kArmProportions);
        joints[side] = best_joints(rig, anatomy, scorer);
    }
    return joints;
}

}  // namespace pipelines::character
