// Shares a budget of bodies among a creature's trunk, limbs, neck and tail.

#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/kinds/character/cook/creature_parts.h"
#include "pipelines/kinds/character/cook/plan.h"

#include <algorithm>
#include <limits>

namespace pipelines::character {
namespace {

constexpr std::size_t kMostCreatureBodies = 24;

/// Of the character's size: the length of a body in the trunk, and the least of one in a neck or a tail, or in a limb.
constexpr double kTrunkPiece = 0.18;
constexpr double kRunPiece = 0.11;
constexpr double kShortestNeck = 0.06;
constexpr double kShortestLimbPiece = 0.035;

// A limb's joints are those with the least cost: the sum of the squares of its pieces' shares, and the two terms below.

/// For a bone that halves a straight segment and is never bent, which is how Rigify and others make twist bones.
constexpr double kCostOfHalving = 0.1;

/// For a joint that is bent, as bound or by a clip, by 45 degrees or more.
constexpr double kGainForBend = 0.02;

/// A further body must lower the cost by this much.
constexpr double kWorthABody = 0.045;

class LimbCutter {
public:
    LimbCutter(const Rig& rig, const Anatomy& anatomy, std::vector<int> path) : rig_(rig), path_(std::move(path)) {
        constexpr std::size_t kMostBones = 24;
        // Of bones at one place, the first is the joint.
        const auto is_same_joint = [&](int a, int b) {
            return distance(rig.position(a), rig.position(b)) < 1e-3 * rig.size;
        };
        path_.erase(std::ranges::unique(path_, is_same_joint).begin(), path_.end());
        path_.resize(std::min(path_.size(), kMostBones));
        for (const int bone : path_) points_.push_back(rig.position(bone));
        points_.push_back(anatomy[path_.back()].tip);
        along_.push_back(0);
        for (std::size_t link = 1; link < points_.size(); ++link)
            along_.push_back(along_.back() + distance(points_[link - 1], points_[link]));
        costs_.push_back(0);
        for (std::size_t link = 1; link < path_.size(); ++link) costs_.push_back(joint_cost(anatomy, link));
    }

    /// The bones for one body, for two and for three, as far as each is worth having.
    [[nodiscard]] std::vector<std::vector<int>> choices() const {
        std::array<std::vector<int>, 3> best{{{path_[0]}}};
        std::array<double, 3> least{1, kNever, kNever};
        const std::size_t end = path_.size();
        for (std::size_t knee = 1; knee < end; ++knee) {
            for (std::size_t ankle = knee + 1; ankle <= end; ++ankle) {
                const bool has_foot = ankle < end;
                const double cost = piece_cost(0, knee) + costs_[knee] + piece_cost(knee, ankle) +
                                    (has_foot ? costs_[ankle] + piece_cost(ankle, end) : 0);
                const std::size_t choice = has_foot ? 2 : 1;
                if (cost >= least[choice]) continue;
                least[choice] = cost;
                best[choice] = {path_[0], path_[knee]};
                if (has_foot) best[choice].push_back(path_[ankle]);
            }
        }
        std::vector<std::vector<int>> worthy{best[0]};
        for (std::size_t choice = 1; choice < 3 && least[choice] < least[choice - 1] - kWorthABody; ++choice)
            worthy.push_back(best[choice]);
        return worthy;
    }

private:
    static constexpr double kNever = std::numeric_limits<double>::infinity();

    [[nodiscard]] double piece_cost(std::size_t first, std::size_t last) const {
        const double piece = along_[last] - along_[first];
        return piece < kShortestLimbPiece * rig_.size ? kNever : piece * piece / (along_.back() * along_.back());
    }

    [[nodiscard]] double joint_cost(const Anatomy& anatomy, std::size_t link) const {
        const int bone = path_[link];
        // An IK foot turns any way against its leg, so it is better carried than jointed.
        if (anatomy[bone].parent != rig_.parent(bone) &&
            (anatomy[bone].reach < 0.3 * along_.back() || anatomy[bone].children.empty()))
            return kNever;
        // Nor is one toe or one feather of several a part of the limb.
        const auto is_like_it = [&](int other) { return anatomy[other].reach > 0.7 * anatomy[bone].reach; };
        if (std::ranges::count_if(anatomy[anatomy[bone].parent].children, is_like_it) > 1 &&
            anatomy[bone].children.size() < 2 && anatomy[bone].reach < 0.5 * along_.back())
            return kNever;
        const DVec3 before = points_[link] - points_[link - 1];
        const DVec3 after = points_[link + 1] - points_[link];
        // Chords of unit directions, which are near enough to radians.
        double bend = distance(normalize(before), normalize(after));
        for (const auto& pose : rig_.clip_poses) {
            const DVec3 moved =
                unrotate(rig_.turn(pose, path_[link - 1]), rotate(rig_.turn(pose, bone), normalize(after)));
            bend = std::max(bend, distance(moved, normalize(after)));
        }
        const bool halves = bend < 0.1 && distance(before, after) < 0.02 * length(before);
        return (halves || suggests(rig_.name(bone), Hint::kTwist) ? kCostOfHalving : 0) -
               kGainForBend * std::min(bend / 0.77, 1.0);
    }

    const Rig& rig_;
    std::vector<int> path_;

    /// Of each bone and of the tip: its place, and the way to it along the limb.
    std::vector<DVec3> points_;
    std::vector<double> along_;
    std::vector<double> costs_;
};

/// Two twin limbs, and how many bodies each has been granted.
struct LimbGrant {
    std::array<std::vector<std::vector<int>>, 2> choices;
    std::size_t count = 0;
};

/// A run, and how many bodies it has been granted.
struct RunGrant {
    Run bones;

    /// The way to each bone from the first.
    std::vector<double> along;
    std::size_t count = 0;

    /// A neck too short for a body is part of the trunk. Otherwise the bodies are the last bone, and even pieces.
    [[nodiscard]] std::vector<int> chosen(double size) const {
        if (count == 0) return {};
        if (count == 1) return {along.back() < kShortestNeck * size ? bones.back() : bones.front()};
        std::vector<int> chosen;
        for (std::size_t piece = 0; piece + 1 < count; ++piece) {
            const double mark = along.back() * static_cast<double>(piece) / static_cast<double>(count - 1);
            const auto nearest = std::ranges::min_element(along, {}, [&](double at) { return std::abs(at - mark); });
            chosen.push_back(bones[nearest - along.begin()]);
        }
        chosen.push_back(bones.back());
        return chosen;
    }

    /// The length of its pieces if it had one more; 0 when it has no bone for that.
    [[nodiscard]] double next_piece() const {
        return count > 0 && count < bones.size() ? along.back() / static_cast<double>(count) : 0;
    }
};

class BodyBudget {
public:
    BodyBudget(const Rig& rig, const Anatomy& anatomy, const CreatureParts& parts, std::optional<std::size_t> most)
        : rig_(rig), anatomy_(anatomy), parts_(parts), is_stated_(most), left_(most.value_or(kMostCreatureBodies) - 1) {
        for (const auto& [first, second] : parts.limbs) {
            LimbGrant& limb = limbs_.emplace_back();
            limb.choices[0] = limb.choices[1] = LimbCutter(rig, anatomy, first).choices();
            // Where a choice is close, both sides must still make the same.
            bool is_mirrored = true;
            for (std::vector<int>& choice : limb.choices[1]) {
                for (int& bone : choice) {
                    const auto link = std::ranges::find(first, bone) - first.begin();
                    const auto along = [&](const std::vector<int>& path) {
                        return distance(rig.position(path[0]), rig.position(path[link]));
                    };
                    is_mirrored = is_mirrored && link < std::ssize(second) &&
                                  std::abs(along(first) - along(second)) < 0.01 * rig.size;
                    if (is_mirrored) bone = second[link];
                }
            }
            if (!is_mirrored) limb.choices[1] = LimbCutter(rig, anatomy, second).choices();
        }
        for (const Run& bones : parts.runs) {
            RunGrant& run = runs_.emplace_back(RunGrant{bones, {0}});
            for (std::size_t link = 1; link < bones.size(); ++link)
                run.along.push_back(run.along.back() +
                                    distance(rig.position(bones[link - 1]), rig.position(bones[link])));
            if (bones[0] == anatomy.order[0]) run.count = 1;
        }
    }

    /// In the order in which an artist would miss them.
    std::vector<int> spend() {
        // Six legs and more are thin, and two bodies do for each.
        const auto is_round = [&](const auto& pair) { return !anatomy_[pair[0][0]].is_flat(); };
        const bool has_many_limbs = std::ranges::count_if(parts_.limbs, is_round) > 2;
        const std::size_t trunk = trunk_pieces();
        if (!runs_.empty() && runs_[0].count == 0 && take(1)) runs_[0].count = 1;
        grow_trunk(trunk - std::min<std::size_t>(trunk, 2));
        grow_limbs(1);
        for (RunGrant& run : runs_) {
            if (run.count == 0 && take(1)) run.count = 1;
        }
        grow_trunk(std::min<std::size_t>(trunk, 2));
        // An insect's wing has no elbow.
        for (std::size_t pair = 0; pair < limbs_.size(); ++pair) {
            if (has_many_limbs && !is_round(parts_.limbs[pair])) limbs_[pair].choices[0].resize(1);
        }
        grow_limbs(2);
        for (RunGrant& run : runs_) {
            if (run.next_piece() >= kShortestNeck * rig_.size && take(1)) run.count = 2;
        }
        if (!has_many_limbs || is_stated_) grow_limbs(3);
        grow_trunk(has_many_limbs || is_stated_ ? trunk : std::min<std::size_t>(trunk, 3));
        while (!runs_.empty()) {
            RunGrant& longest = *std::ranges::max_element(runs_, {}, &RunGrant::next_piece);
            if (longest.next_piece() < (is_stated_ ? kShortestNeck : kRunPiece) * rig_.size || !take(1)) break;
            ++longest.count;
        }
        return chosen();
    }

private:
    bool take(std::size_t bodies) {
        if (bodies > left_) return false;
        left_ -= bodies;
        return true;
    }

    [[nodiscard]] std::size_t trunk_pieces() const {
        std::vector<DVec3> skin;
        std::size_t bones = 0;
        for (const int bone : anatomy_.order) {
            if (parts_.in_trunk[bone] == 0 || anatomy_[bone].skin.empty()) continue;
            skin.insert(skin.end(), anatomy_[bone].skin.begin(), anatomy_[bone].skin.end());
            ++bones;
        }
        if (skin.empty()) return 1;
        return std::min(bones, static_cast<std::size_t>(spread_of(skin).extents().x / (kTrunkPiece * rig_.size)) + 1);
    }

    void grow_trunk(std::size_t count) {
        while (trunk_ < count && take(1)) ++trunk_;
    }

    void grow_limbs(std::size_t count) {
        for (LimbGrant& limb : limbs_) {
            const bool can =
                limb.count + 1 == count && std::min(limb.choices[0].size(), limb.choices[1].size()) >= count;
            if (can && take(2)) limb.count = count;
        }
    }

    [[nodiscard]] std::vector<int> chosen() const {
        std::vector<int> bones{anatomy_.order[0]};
        const auto add = [&](const std::vector<int>& more) {
            for (const int bone : more) {
                if (std::ranges::count(bones, bone) == 0) bones.push_back(bone);
            }
        };
        for (const LimbGrant& limb : limbs_) {
            for (int side = 0; side < 2 && limb.count > 0; ++side) add(limb.choices[side][limb.count - 1]);
        }
        for (const RunGrant& run : runs_) {
            const bool is_top_alone = run.bones[0] == bones[0] && run.count == 1;
            if (!is_top_alone) add(run.chosen(rig_.size));
        }
        split_into_bodies(rig_, anatomy_, parts_.in_trunk, bones.size() + trunk_ - 1, bones);
        return bones;
    }

    const Rig& rig_;
    const Anatomy& anatomy_;
    const CreatureParts& parts_;
    bool is_stated_;
    std::size_t left_;
    std::size_t trunk_ = 1;
    std::vector<LimbGrant> limbs_;
    std::vector<RunGrant> runs_;
};

}  // namespace

Creature plan_creature(const Rig& rig, const Anatomy& anatomy, std::optional<std::size_t> most) {
    const CreatureParts parts = find_creature_parts(rig, anatomy);
    Creature creature{BodyBudget(rig, anatomy, parts, most).spend(), std::vector(rig.bone_count(), Branch::kAppendage)};
    for (const int bone : anatomy.order) {
        const int parent = anatomy[bone].parent;
        if (std::ranges::count(parts.drapes, bone) > 0 || (parent >= 0 && creature.branches[parent] == Branch::kDrape))
            creature.branches[bone] = Branch::kDrape;
    }
    return creature;
}

}  // namespace pipelines::character
