// Tells a humanoid's hair and clothes from its tail and wings.

#include "pipelines/kinds/character/cook/plan.h"

#include <algorithm>

namespace pipelines::character {
namespace {

/// Of the character's size: the least reach of a tail or wing, and how far from the rest most of it must lie.
constexpr double kShortestAppendage = 0.18;
constexpr double kHugging = 0.08;

/// Of the character's size. Hair or cloth that is shorter is as good as part of the body.
constexpr double kShortestDrape = 0.1;

/// The cosine between a branch that hangs and straight down. A wide skirt flares by up to 50 degrees.
constexpr double kHanging = 0.64;

bool hangs(const Rig& rig, const Anatomy& anatomy, int top, DVec3 up) {
    return dot(normalize(rig.position(top) - anatomy[top].centroid), up) > kHanging;
}

class BranchSorter {
public:
    BranchSorter(const Rig& rig, const Anatomy& anatomy, const Humanoid& person)
        : rig_(rig), anatomy_(anatomy), person_(person), in_core_(rig.bone_count()) {
        for (const PlannedBody& body : person.bodies) {
            const int last = body.side != 0 ? anatomy.main_path(body.bone).back() : body.bone;
            for (int bone = last; bone >= 0; bone = anatomy[bone].parent) in_core_[bone] = 1;
        }
        for (const SkinSample& sample : rig.samples) {
            if (in_core_[sample.bone] != 0) core_.push_back(sample.position);
        }
        for (const int bone : anatomy.order) {
            if (in_core_[bone] == 0 && in_core_[anatomy[bone].parent] != 0) tops_.push_back(bone);
        }
    }

    [[nodiscard]] std::vector<Branch> run() const {
        std::vector<Branch> branches(rig_.bone_count());
        for (const int top : tops_) branches[top] = classify(top);
        for (const int bone : anatomy_.order) {
            if (in_core_[bone] != 0) continue;
            const int parent = anatomy_[bone].parent;
            // Left and right must fare alike, though one falls just short of the test.
            const auto is_free_twin = [&](int other) {
                return branches[other] == Branch::kAppendage &&
                       std::abs(anatomy_[other].reach - anatomy_[bone].reach) < 0.03 * anatomy_[bone].reach;
            };
            if (in_core_[parent] == 0) {
                branches[bone] = branches[parent];
            } else if (!is_worn(bone) && std::ranges::any_of(anatomy_[parent].children, is_free_twin)) {
                branches[bone] = Branch::kAppendage;
            }
        }
        return branches;
    }

private:
    [[nodiscard]] bool is_long(int top) const { return anatomy_[top].reach >= kShortestAppendage * rig_.size; }

    /// Tails and wings grow from the trunk.
    [[nodiscard]] bool is_on_trunk(int top) const {
        return std::ranges::none_of(person_.bodies, [&](const PlannedBody& body) {
            return (body.side != 0 || body.part == BodyPart::kHead) && anatomy_.is_within(top, body.bone);
        });
    }

    /// A tail hangs alone, and behind. A skirt or a coat hangs in several strands, or all around.
    [[nodiscard]] bool is_worn(int top) const {
        const DVec3 up = person_.bearing.up;
        if (anatomy_[top].reach < kShortestDrape * rig_.size) return false;
        // A single bone may carry a face or a breastplate.
        const bool is_row = !anatomy_[top].children.empty();
        if ((is_row || is_long(top)) && is_hanging_sheet(rig_, anatomy_, top, up)) return true;
        if (!is_long(top) || !is_row || !hangs(rig_, anatomy_, top, up)) return false;
        const auto is_hanging_row = [&](int other) {
            return is_long(other) && !anatomy_[other].children.empty() && hangs(rig_, anatomy_, other, up);
        };
        const auto is_alongside = [&](int other) {
            return other != top && is_on_trunk(other) && is_hanging_row(other);
        };
        const DVec3 off_axis = across(anatomy_[top].centroid - rig_.position(person_.bodies[0].bone), up);
        return is_on_trunk(top) &&
               (std::ranges::any_of(tops_, is_alongside) || length(off_axis) < kHugging * rig_.size ||
                std::ranges::count_if(anatomy_[top].children, is_hanging_row) > 1);
    }

    [[nodiscard]] Branch classify(int top) const {
        if (is_worn(top)) return Branch::kDrape;
        if (!is_long(top)) return Branch::kFolded;
        if (suggests(rig_.name(top), Hint::kDrape)) return Branch::kDrape;
        const std::vector<DVec3> skin = anatomy_.skin_within(top);
        int away = 0;
        int tried = 0;
        for (std::size_t index = 0; index < skin.size(); index += 1 + skin.size() / 64, ++tried) {
            if (distance_to(skin[index], core_, 4) > kHugging * rig_.size) ++away;
        }
        const std::size_t bones = anatomy_.main_path(top).size();
        if (2 * away <= tried) return bones > 2 ? Branch::kDrape : Branch::kFolded;
        if (is_on_trunk(top)) return Branch::kAppendage;
        return bones > 1 ? Branch::kDrape : Branch::kFolded;
    }

    const Rig& rig_;
    const Anatomy& anatomy_;
    const Humanoid& person_;

    /// For each bone, whether it is on the way from the top to a body or to a limb's tip; and the skin of those.
    std::vector<char> in_core_;
    std::vector<DVec3> core_;

    /// The first bone of each branch that leaves them.
    std::vector<int> tops_;
};

}  // namespace

bool is_hanging_sheet(const Rig& rig, const Anatomy& anatomy, int top, DVec3 up) {
    if (!anatomy[top].is_flat()) return false;
    const auto is_inner = [&](int bone) { return is_strand(rig, anatomy, bone); };
    // The strand beside a slit has only one neighbour.
    const auto is_inner_neighbour = [&](int other) {
        const auto joins_them = [&](const auto& entry) {
            const auto [a, b] = entry.first;
            return (anatomy.is_within(a, top) && anatomy.is_within(b, other)) ||
                   (anatomy.is_within(b, top) && anatomy.is_within(a, other));
        };
        return other != top && anatomy[other].is_flat() && std::ranges::any_of(rig.shared_skin, joins_them) &&
               is_inner(other);
    };
    return hangs(rig, anatomy, top, up) || is_inner(top) ||
           (anatomy[top].skin.empty() && std::ranges::any_of(anatomy[top].children, is_inner)) ||
           std::ranges::any_of(anatomy[anatomy[top].parent].children, is_inner_neighbour);
}

std::vector<Branch> classify_branches(const Rig& rig, const Anatomy& anatomy, const Humanoid& person) {
    return BranchSorter(rig, anatomy, person).run();
}

}  // namespace pipelines::character
