// Artists delete the skin that clothes hide. The bones stay, among control bones that never had any.

#include "physcore/math/random.h"
#include "pipelines/kinds/character/cook/plan.h"

#include <algorithm>

namespace pipelines::character {
namespace {

/// A bone with less of the samples than this is bare.
constexpr double kBareShare = 0.001;

/// Of the character's size: the least length of a hidden limb, and the farthest that it starts from any skin.
constexpr double kShortestHiddenLimb = 0.15;
constexpr double kFarthestFromSkin = 0.12;

/// Of its length: a limb has two links of at least the first, none of more than the second, and its
/// ends are at least that far apart. The rows of
/// bones that lead to IK targets and poles are shaped otherwise.
constexpr double kLongLink = 0.08;
constexpr double kStraightLimb = 0.7;

/// Of its length. A wrist's or a collar's bone often has no skin, and hides nothing.
constexpr double kLeastBare = 0.3;

/// Of the character's size. A link that has another bone's skin this near to its line only copies that bone.
constexpr double kCopyReach = 0.03;

/// Of its length: the stand-in's radius at the hip and at the toe, as in an adult's leg.
constexpr double kRadiusAtTop = 0.08;
constexpr double kRadiusAtEnd = 0.04;

/// A row of bones, from the hip or shoulder on.
using BoneRow = std::vector<int>;

class HiddenLimbFinder {
public:
    explicit HiddenLimbFinder(const Rig& rig)
        : rig_(rig),
          counts_(rig.bone_count()),
          centers_(rig.bone_count()),
          reach_(rig.bone_count()),
          next_(rig.bone_count(), -1) {
        for (const SkinSample& sample : rig.samples) {
            ++counts_[sample.bone];
            centers_[sample.bone] += sample.position;
        }
        for (int bone = rig.bone_count() - 1; bone >= 0; --bone) {
            centers_[bone] = centers_[bone] / std::max(counts_[bone], 1.0);
            const int parent = rig.parent(bone);
            if (parent < 0) continue;
            const double reach = reach_[bone] + distance(rig.position(bone), rig.position(parent));
            if (reach < reach_[parent]) continue;
            reach_[parent] = reach;
            next_[parent] = bone;
        }
    }

    /// The rows that are shaped as limbs, and have a long bone without skin.
    std::vector<BoneRow> find() {
        std::vector<BoneRow> rows;
        for (int root = 0; root < rig_.bone_count(); ++root) {
            if (reach_[root] < kShortestHiddenLimb * rig_.size || !has_twin(root)) continue;
            BoneRow& row = rows.emplace_back();
            for (int bone = root; bone >= 0; bone = next_[bone]) row.push_back(bone);
        }
        // Of rows that copy each other, the one that leads to a shoe is the limb.
        std::ranges::stable_partition(rows, [&](const BoneRow& row) {
            return !std::ranges::all_of(row, [&](int bone) { return is_bare(bone); });
        });
        std::vector<BoneRow> limbs;
        for (BoneRow& row : rows) {
            if (!is_hidden_limb(row)) continue;
            // So that the control bones which lie along it are taken for copies.
            for (const int bone : row) {
                if (!is_bare(bone) || next_[bone] < 0) continue;
                counts_[bone] = static_cast<double>(rig_.samples.size());
                centers_[bone] = lerp(rig_.position(bone), rig_.position(next_[bone]), 0.5);
            }
            limbs.push_back(std::move(row));
        }
        return limbs;
    }

private:
    [[nodiscard]] bool is_bare(int bone) const {
        return counts_[bone] < kBareShare * static_cast<double>(rig_.samples.size());
    }

    [[nodiscard]] bool has_twin(int root) const {
        for (int other = 0; other < rig_.bone_count(); ++other) {
            if (std::abs(reach_[other] / reach_[root] - 1) > 0.02) continue;
            // Each may hang from a helper of its own, which is then as far from it.
            const auto link = [&](int bone) {
                return rig_.parent(bone) < 0 ? 0 : distance(rig_.position(bone), rig_.position(rig_.parent(bone)));
            };
            if (std::abs(link(other) - link(root)) < 0.02 * reach_[root] &&
                distance(rig_.position(next_[other]), rig_.position(next_[root])) > kCopyReach * rig_.size)
                return true;
        }
        return false;
    }

    [[nodiscard]] bool is_copy(int bone) const {
        const DVec3 start = rig_.position(bone);
        const DVec3 link = rig_.position(next_[bone]) - start;
        for (int other = 0; other < rig_.bone_count(); ++other) {
            if (is_bare(other)) continue;
            const DVec3 offset = centers_[other] - start;
            const double along = dot(offset, link) / length_squared(link);
            const double aside = length(across(offset, normalize(link)));
            const bool starts_alike = distance(rig_.position(other), start) < kCopyReach / 3 * rig_.size;
            if (along > 0.1 && along < 0.9 && aside < (starts_alike ? length(link) / 2 : kCopyReach * rig_.size))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool is_hidden_limb(const BoneRow& row) const {
        const DVec3 start = rig_.position(row[0]);
        if (distance(start, rig_.position(row.back())) < kStraightLimb * reach_[row[0]]) return false;
        int long_links = 0;
        double longest = 0;
        double bare = 0;
        for (const int bone : row) {
            if (next_[bone] < 0 || reach_[bone] - reach_[next_[bone]] < kLongLink * reach_[row[0]]) continue;
            ++long_links;
            longest = std::max(longest, reach_[bone] - reach_[next_[bone]]);
            if (!is_bare(bone)) continue;
            if (is_copy(bone)) return false;
            bare += reach_[bone] - reach_[next_[bone]];
        }
        return long_links >= 2 && longest < kStraightLimb * reach_[row[0]] && bare > kLeastBare * reach_[row[0]] &&
               std::ranges::any_of(rig_.samples, [&](const SkinSample& sample) {
                   return distance(sample.position, start) < kFarthestFromSkin * rig_.size;
               });
    }

    const Rig& rig_;
    std::vector<double> counts_;
    std::vector<DVec3> centers_;

    /// The longest way from each bone along those below it, and the child that it goes through, or -1.
    std::vector<double> reach_;
    std::vector<int> next_;
};

/// A tapering tube about each bare bone of the row.
void add_stand_in(const BoneRow& row, Rig& rig) {
    double whole = 0;
    for (std::size_t link = 1; link < row.size(); ++link)
        whole += distance(rig.position(row[link - 1]), rig.position(row[link]));
    const BodySkin source = rig.samples[0].source;
    physcore::Random random(1);
    double passed = 0;
    for (std::size_t link = 0; link + 1 < row.size(); ++link) {
        const int bone = row[link];
        const DVec3 start = rig.position(bone);
        const DVec3 way = rig.position(row[link + 1]) - start;
        const double radius = whole * std::lerp(kRadiusAtTop, kRadiusAtEnd, (passed + length(way) / 2) / whole);
        const double area = 2 * physcore::trig::kPi * radius * length(way);
        passed += length(way);
        const auto own = static_cast<double>(std::ranges::count(rig.samples, bone, &SkinSample::bone));
        if (area == 0 || own >= kBareShare * static_cast<double>(rig.samples.size())) continue;
        const double count = std::min(area / rig.sample_area, 2000.0);
        for (int sample = 0; sample < count; ++sample) {
            const DVec3 out = normalize(across(rotate(random.rotation(), DVec3{1, 0, 0}), normalize(way)));
            rig.samples.push_back({start + way * random.uniform() + out * radius, bone, source});
        }
        rig.weighted[bone] = 1;
        int above = rig.parent(bone);
        while (above >= 0 && rig.weighted[above] == 0) above = rig.parent(above);
        if (above >= 0) rig.shared_skin[{above, bone}] += area / 10;
    }
}

}  // namespace

void flesh_out_hidden_limbs(Rig& rig, const formats::Settings& settings) {
    std::vector<BoneRow> rows = HiddenLimbFinder(rig).find();
    if (rows.empty()) return;

    // A skeleton that many characters share has bare bones for the wings and the skirts that this one lacks, so only
    // those that prove to be a humanoid's limbs, or to stand on the ground, are kept.
    Rig fleshed = rig;
    for (const BoneRow& row : rows) add_stand_in(row, fleshed);
    const Anatomy anatomy = find_anatomy(fleshed);
    const std::optional<Humanoid> person = find_humanoid(fleshed, anatomy, settings);
    const double ground =
        std::ranges::min(fleshed.samples, {}, [](const SkinSample& s) { return s.position.y; }).position.y;
    for (const BoneRow& row : rows) {
        const auto is_in_row = [&](const PlannedBody& body) {
            return body.side != 0 && std::ranges::count(row, body.bone) > 0;
        };
        const double top = rig.position(row[0]).y - ground;
        const bool stands = top > kShortestHiddenLimb * rig.size && rig.position(row.back()).y - ground < top / 3;
        if (person ? std::ranges::any_of(person->bodies, is_in_row) : stands) add_stand_in(row, rig);
    }
}

}  // namespace pipelines::character
