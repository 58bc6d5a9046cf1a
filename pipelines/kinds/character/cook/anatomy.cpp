#include "pipelines/kinds/character/cook/anatomy.h"

#include "pipelines/geometry/linear_algebra.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace pipelines::character {
namespace {

/// A bone is detached when other skin is nearer to it than its parent's by this share of the character's size.
constexpr double kDetachedBy = 0.06;

/// A bone without skin holds together the branches that start within this share of the size, if most of them do.
constexpr double kHubReach = 0.2;

/// A separate skeleton with this share of the skin, none of it shared, is another character.
constexpr double kOtherCharacter = 0.2;

/// Control rigs stack bones on one point. A share of the size.
constexpr double kSamePlace = 1e-3;

constexpr double kNowhere = std::numeric_limits<double>::infinity();

/// How points spread along their three main axes, widest first. Zero when they are too few to tell.
DVec3 deviations_of(const std::vector<DVec3>& skin) { return skin.size() < 8 ? DVec3{} : spread_of(skin).deviations; }

/// Cuts the rig's tree where the skin does not bear it out, and joins the pieces again where the skin does.
class Rejoiner {
public:
    Rejoiner(Rig& rig, Anatomy& anatomy) : rig_(rig), bones_(anatomy.bones), piece_(rig.bone_count(), -1) {}

    /// Returns the top bone.
    int run() {
        cut();
        join_at_hubs();
        std::vector<double> shares(bones_.size());
        // A wing or a skirt may have more skin than the trunk, but it has less bulk.
        bulks_.resize(bones_.size());
        for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
            if (piece_[bone] < 0) continue;
            const auto count = static_cast<double>(bones_[bone].skin.size());
            shares[piece_[bone]] += count;
            bulks_[piece_[bone]] += count * (deviations_of(bones_[bone].skin).z + kSamePlace * rig_.size);
        }
        const int top = rig_.is_of_parts ? piece_[most_central()]
                                         : static_cast<int>(std::ranges::max_element(bulks_) - bulks_.begin());
        double count = 0;
        for (int bone = 0; bone < rig_.bone_count(); ++bone) {
            if (piece_[bone] != top || bones_[bone].skin.empty()) continue;
            // Of bones, which mirror each other exactly where samples do not.
            middle_ += rig_.position(bone);
            ++count;
        }
        middle_ = middle_ / std::max(count, 1.0);
        adopt(top, -1);
        while (join_by_skin() || join_by_distance(top, shares)) {
        }
        return top;
    }

private:
    /// The bulkiest of a figure's loose parts may be its head.
    [[nodiscard]] int most_central() const {
        DVec3 middle;
        for (const SkinSample& sample : rig_.samples)
            middle += sample.position / static_cast<double>(rig_.samples.size());
        const auto away = [&](const AnatomyBone& bone) {
            return bone.skin.empty() ? kNowhere : distance(spread_of(bone.skin).center, middle);
        };
        return static_cast<int>(std::ranges::min_element(bones_, {}, away) - bones_.begin());
    }

    [[nodiscard]] bool is_below(int bone, int top) const {
        while (bone > top) bone = rig_.parent(bone);
        return bone == top;
    }

    [[nodiscard]] bool is_detached(int bone, int carrier) const {
        const DVec3 origin = rig_.position(bone);
        const double to_carrier = distance_to(origin, bones_[carrier].skin);
        if (to_carrier < kDetachedBy * rig_.size) return false;
        double with_carrier = 0;
        double with_others = 0;
        for (const auto& [pair, area] : rig_.shared_skin) {
            const bool first_below = is_below(pair.first, bone);
            if (first_below == is_below(pair.second, bone)) continue;
            ((first_below ? pair.second : pair.first) == carrier ? with_carrier : with_others) += area;
        }
        if (with_carrier > 0.25 * with_others) return false;
        return std::ranges::any_of(rig_.samples, [&](const SkinSample& sample) {
            return distance(sample.position, origin) + kDetachedBy * rig_.size < to_carrier &&
                   !is_below(sample.bone, bone);
        });
    }

    /// Left and right must fare alike, though one falls just short of the test.
    [[nodiscard]] bool has_detached_twin(int bone, int carrier) const {
        const auto skin_below = [&](int top) {
            return static_cast<double>(std::ranges::count_if(
                rig_.samples, [&](const SkinSample& sample) { return is_below(sample.bone, top); }));
        };
        const auto away = [&](int other) { return distance(rig_.position(other), rig_.position(carrier)); };
        if (away(bone) < kDetachedBy * rig_.size) return false;
        for (int twin = 0; twin < rig_.bone_count(); ++twin) {
            if (twin == bone || rig_.parent(twin) != rig_.parent(bone) || rig_.weighted[twin] == 0) continue;
            if (std::abs(away(twin) / away(bone) - 1) > 0.02) continue;
            // Only the first: a skirt has dozens of strands at one distance.
            return is_detached(twin, carrier) && std::abs(skin_below(twin) - skin_below(bone)) < 0.2 * skin_below(bone);
        }
        return false;
    }

    /// Gives each weighted bone the top of its piece, and the unweighted bones between two of one piece the same.
    void cut() {
        for (int bone = 0; bone < rig_.bone_count(); ++bone) {
            if (rig_.weighted[bone] == 0) continue;
            int carrier = rig_.parent(bone);
            while (carrier >= 0 && bones_[carrier].skin.empty()) carrier = rig_.parent(carrier);
            piece_[bone] = bone;
            if (carrier < 0 || is_detached(bone, carrier) || has_detached_twin(bone, carrier)) continue;
            int joined = rig_.parent(bone);
            while (piece_[joined] < 0) joined = rig_.parent(joined);
            for (int link = bone; link != joined; link = rig_.parent(link)) {
                piece_[link] = piece_[joined];
                bones_[link].parent = rig_.parent(link);
            }
        }
    }

    /// Hips often move no skin of their own. A root on the floor is not such a hub, since the body starts far from it.
    void join_at_hubs() {
        std::vector<std::size_t> below(bones_.size());
        for (int hub = rig_.bone_count() - 1; hub >= 0; --hub) {
            below[hub] += bones_[hub].skin.size();
            if (rig_.parent(hub) >= 0) below[rig_.parent(hub)] += below[hub];
            if (!bones_[hub].skin.empty() || (piece_[hub] >= 0 && piece_[hub] != hub)) continue;
            std::vector<int> near;
            std::size_t near_skin = 0;
            for (int child = hub + 1; child < rig_.bone_count(); ++child) {
                if (rig_.parent(child) != hub || piece_[child] != child) continue;
                if (distance(rig_.position(child), rig_.position(hub)) > kHubReach * rig_.size) continue;
                near.push_back(child);
                near_skin += below[child];
            }
            if (4 * near_skin <= 3 * below[hub] || near.size() < 2) continue;
            piece_[hub] = hub;
            for (const int child : near) {
                bones_[child].parent = hub;
                std::ranges::replace(piece_, child, hub);
            }
        }
    }

    /// A hub has no skin to share, so a spine that starts at one would hang from the thigh that it touches most.
    [[nodiscard]] int hub_or_holder(int top, int holder) const {
        const auto away = [&](int bone) { return distance(rig_.position(top), rig_.position(bone)); };
        int best = holder;
        for (int bone = bones_[holder].parent; bone >= 0 && bones_[bone].skin.empty(); bone = bones_[bone].parent) {
            if (away(bone) <= away(best) + kSamePlace * rig_.size) best = bone;
        }
        return best;
    }

    void adopt(int top, int parent) {
        bones_[top].parent = parent;
        for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
            if (piece_[bone] == top) bones_[bone].present = true;
        }
    }

    /// A row of bones may run from its tip toward the body, as Rigify's tails do. It then hangs by its last bone.
    void turn_round_if_backward(int top, int holder) {
        std::vector<int> row;
        for (int bone = top; bone < rig_.bone_count(); ++bone) {
            if (piece_[bone] != top) continue;
            if (!row.empty() && bones_[bone].parent != row.back()) return;
            row.push_back(bone);
        }
        const auto away = [&](int bone) { return distance_to(rig_.position(bone), bones_[holder].skin); };
        if (away(top) < 2 * std::max(away(row.back()), kDetachedBy * rig_.size)) return;
        for (std::size_t link = 0; link + 1 < row.size(); ++link) {
            bones_[row[link]].parent = row[link + 1];
            rig_.pivots[row[link]] = rig_.position(row[link + 1]);
        }
        AnatomyBone& base = bones_[row.back()];
        base.parent = holder;
        if (!base.skin.empty()) rig_.pivots[row.back()] = spread_of(base.skin).center * 2.0 - rig_.position(row.back());
    }

    /// Left and right pieces are alike in bulk and as far from the middle. One never hangs from the other.
    [[nodiscard]] bool are_twins(int a, int b) const {
        return a != b && std::abs(bulks_[a] - bulks_[b]) < 0.25 * bulks_[a] &&
               std::abs(from_middle(a) - from_middle(b)) < kSamePlace * rig_.size;
    }

    [[nodiscard]] double from_middle(int top) const { return distance(rig_.position(top), middle_); }

    /// The bulkiest piece goes first, so that a wing joins the trunk and not one of its own feathers. But it waits for
    /// one between it and the trunk that it shares far more skin with, as a head does for its neck.
    bool join_by_skin() {
        struct Hold {
            int holder = -1;
            double area = 0;

            /// The most that it shares with a nearer piece that has not joined yet.
            double awaited = 0;
        };
        std::map<std::pair<int, int>, double> contacts;
        for (const auto& [pair, area] : rig_.shared_skin) {
            for (const auto& [own, other] : {pair, std::pair{pair.second, pair.first}}) {
                if (!bones_[own].present && piece_[own] != piece_[other] && !bones_[other].skin.empty())
                    contacts[{piece_[own], other}] += area;
            }
        }
        std::map<int, Hold> holds;
        for (const auto& [pair, shared] : contacts) {
            const auto [top, other] = pair;
            const double area = are_twins(top, piece_[other]) ? shared * 1e-9 : shared;
            Hold& hold = holds[top];
            if (bones_[other].present && area > hold.area) hold = {other, area, hold.awaited};
            if (!bones_[other].present && from_middle(piece_[other]) < from_middle(top))
                hold.awaited = std::max(hold.awaited, area);
        }
        std::erase_if(holds, [](const auto& entry) { return entry.second.holder < 0; });
        if (holds.empty()) return false;
        const auto next = std::ranges::max_element(holds, {}, [&](const auto& entry) {
            return std::pair{3 * entry.second.area > entry.second.awaited, bulks_[entry.first]};
        });
        const int top = next->first;
        int holder = next->second.holder;
        // Twins hang from one bone, if that lies between them.
        for (const auto& [twin, its_holder] : joined_) {
            const auto away = [&, from = its_holder](int bone) {
                return distance(rig_.position(bone), rig_.position(from));
            };
            if (are_twins(top, twin) && contacts.contains({top, its_holder}) && piece_[its_holder] == piece_[holder] &&
                std::abs(away(top) - away(twin)) < kSamePlace * rig_.size)
                holder = its_holder;
        }
        joined_.emplace_back(top, holder);
        adopt(top, hub_or_holder(top, holder));
        turn_round_if_backward(top, holder);
        return true;
    }

    /// For rigid parts, which share no skin.
    bool join_by_distance(int main_top, const std::vector<double>& shares) {
        int skeleton = main_top;
        while (rig_.parent(skeleton) >= 0) skeleton = rig_.parent(skeleton);
        double least = kNowhere;
        std::pair<int, int> best;
        for (int top = 0; top < rig_.bone_count(); ++top) {
            if (piece_[top] != top || bones_[top].present) continue;
            const bool could_be_other =
                !is_below(top, skeleton) && shares[top] > kOtherCharacter * static_cast<double>(rig_.samples.size());
            for (int holder = 0; holder < rig_.bone_count(); ++holder) {
                if (!bones_[holder].present) continue;
                const double away = distance_to(rig_.position(top), bones_[holder].skin, 4);
                if (away >= least || (could_be_other && away > kDetachedBy * rig_.size)) continue;
                least = away;
                best = {top, holder};
            }
        }
        if (least < kNowhere) adopt(best.first, hub_or_holder(best.first, best.second));
        return least < kNowhere;
    }

    Rig& rig_;
    std::vector<AnatomyBone>& bones_;
    std::vector<int> piece_;

    /// For the top of each piece, its skin times that skin's thickness; and the middle of the piece that has most.
    std::vector<double> bulks_;
    DVec3 middle_;

    /// The top of each piece that its skin has joined, and the bone that it hangs from.
    std::vector<std::pair<int, int>> joined_;
};

void measure_branches(const Rig& rig, Anatomy& anatomy) {
    double total = 0;
    for (const int bone : anatomy.order) total += static_cast<double>(anatomy[bone].skin.size());
    for (auto at = anatomy.order.rbegin(); at != anatomy.order.rend(); ++at) {
        AnatomyBone& bone = anatomy.bones[*at];
        const DVec3 origin = rig.position(*at);
        DVec3 sum = std::accumulate(bone.skin.begin(), bone.skin.end(), DVec3{}) / total;
        bone.share = static_cast<double>(bone.skin.size()) / total;
        const DVec3 deviations = deviations_of(bone.skin);
        double roundness = bone.share * (deviations.y > 0 ? deviations.z / deviations.y : 1);
        bone.tip = origin;
        for (const int index : bone.children) {
            const AnatomyBone& child = anatomy[index];
            sum += child.centroid * child.share;
            bone.share += child.share;
            roundness += child.roundness * child.share;
            const double reach = child.reach + distance(origin, rig.position(index));
            if (child.share == 0 || reach <= bone.reach) continue;
            bone.reach = reach;
            bone.main_child = index;
            bone.tip = child.tip;
        }
        for (const DVec3 point : bone.skin) {
            if (distance(origin, point) <= bone.reach) continue;
            bone.reach = distance(origin, point);
            bone.tip = point;
        }
        bone.centroid = bone.share > 0 ? sum / bone.share : origin;
        if (bone.share > 0) bone.roundness = roundness / bone.share;
    }
}

}  // namespace

double distance_to(DVec3 point, const std::vector<DVec3>& points, std::size_t stride) {
    double least = kNowhere;
    for (std::size_t index = 0; index < points.size(); index += stride) {
        least = std::min(least, length_squared(points[index] - point));
    }
    return std::sqrt(least);
}

bool Anatomy::is_within(int bone, int top) const {
    while (bone >= 0 && bone != top) bone = bones[bone].parent;
    return bone == top;
}

int Anatomy::common_ancestor(int a, int b) const {
    while (!is_within(b, a)) a = bones[a].parent;
    return a;
}

std::vector<int> Anatomy::main_path(int bone) const {
    std::vector<int> path;
    for (; bone >= 0; bone = bones[bone].main_child) path.push_back(bone);
    return path;
}

std::vector<DVec3> Anatomy::skin_within(int top) const {
    std::vector<DVec3> points;
    for (const int bone : order) {
        if (is_within(bone, top)) points.insert(points.end(), bones[bone].skin.begin(), bones[bone].skin.end());
    }
    return points;
}

bool is_strand(const Rig& rig, const Anatomy& anatomy, int top) {
    if (!anatomy[top].is_flat() || anatomy[top].parent < 0) return false;
    // Its first bone borders on whatever it hangs from, so only those below it count.
    std::set<int> neighbours;
    for (const auto& [pair, area] : rig.shared_skin) {
        for (auto [own, other] : {pair, std::pair{pair.second, pair.first}}) {
            if (own == top || !anatomy.is_within(own, top) || anatomy.is_within(other, top)) continue;
            if (!anatomy[other].present || anatomy.is_within(top, other)) continue;
            while (!anatomy.is_within(top, anatomy[other].parent)) other = anatomy[other].parent;
            if (anatomy[other].is_flat() && anatomy[other].reach > anatomy[top].reach / 2) neighbours.insert(other);
        }
    }
    return neighbours.size() >= 2;
}

std::vector<int> limb_path(const Anatomy& anatomy, int root) {
    std::vector<int> path = anatomy.main_path(root);
    // Twist bones also lie several to a parent, but have nothing below them.
    const auto has_digits = [&](int bone) {
        const auto is_digit = [&](int child) {
            return !anatomy[child].children.empty() && anatomy[child].reach > 0.3 * anatomy[bone].reach;
        };
        return anatomy[bone].reach < 0.6 * anatomy[root].reach &&
               std::ranges::count_if(anatomy[bone].children, is_digit) >= 3;
    };
    if (const auto palm = std::ranges::find_if(path, has_digits); palm != path.end()) path.erase(palm + 1, path.end());
    return path;
}

Anatomy find_anatomy(Rig& rig) {
    Anatomy anatomy;
    anatomy.bones.resize(rig.bone_count());
    for (const SkinSample& sample : rig.samples) anatomy.bones[sample.bone].skin.push_back(sample.position);
    const int top = Rejoiner(rig, anatomy).run();
    for (int bone = 0; bone < rig.bone_count(); ++bone) {
        if (anatomy[bone].present && bone != top) anatomy.bones[anatomy[bone].parent].children.push_back(bone);
    }
    for (std::vector<int> pending{top}; !pending.empty();) {
        const int bone = pending.back();
        pending.pop_back();
        anatomy.order.push_back(bone);
        pending.insert(pending.end(), anatomy[bone].children.rbegin(), anatomy[bone].children.rend());
    }
    measure_branches(rig, anatomy);
    return anatomy;
}

}  // namespace pipelines::character
