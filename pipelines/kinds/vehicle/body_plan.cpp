// Tells trailers and forklifts from road vehicles by cutting the body across at many places, and looking at what sticks
// out beyond the wheels at each end.

#include "pipelines/kinds/vehicle/body_plan.h"

#include "pipelines/geometry/triangle_tree.h"

#include <algorithm>

namespace pipelines::vehicle {
namespace {

constexpr int kSectionCount = 64;

/// Axles that are closer than this many radii, and than this share of the body, are one group.
constexpr double kGroupSpacing = 3.2;
constexpr double kGroupShare = 0.38;

/// A wheel under this share of the largest may be a trailer's jockey wheel; and a pair, the feet of its legs.
constexpr double kJockeyRadius = 0.65;
constexpr double kLegWheelRadius = 0.35;

/// A cut across the body. X is from the middle of the wheels, and Y from the ground.
struct Section {
    DAabb box;

    /// How near it comes to the middle.
    double gap = DAabb::kHuge;

    [[nodiscard]] double width() const { return box.size().x; }
    [[nodiscard]] double height() const { return box.size().y; }
};

/// What sticks out at one end.
struct BodyEnd {
    enum Form : std::uint8_t { kBlunt, kDrawbar, kProngs };

    Form form = kBlunt;
    double length = 0;

    /// From the nearest axle to the tip.
    double overhang = 0;

    /// The cut half way along it, and the one at its tip.
    Section middle;
    Section tip;

    /// Whether the body rises to its full height just behind it.
    bool has_mast = false;
};

class BodyOutline {
public:
    BodyOutline(const Mesh& mesh, const WheelSet& set)
        : across_(set.across), along_(cross(set.across, DVec3{0, 1, 0})) {
        for (const Disc& wheel : set.wheels) {
            footprint_.add(local(wheel.center) - DVec3{0, wheel.radius, 0});
            radius_ = std::max(radius_, wheel.radius);
        }
        origin_ = {footprint_.center().x, footprint_.low.y, 0};
        for (const Disc& wheel : set.wheels) axles_.emplace_back(local(wheel.center).z, wheel.radius);
        std::ranges::sort(axles_);

        std::vector<Corners> body;
        for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
            Corners corners = corners_of(mesh.positions, mesh.triangles[triangle]);
            for (DVec3& corner : corners) corner = local(corner);
            // A shadow may be painted on the road.
            const auto is_at_road = [&](DVec3 corner) { return corner.y < 0.05 * radius_; };
            if (set.wheel_of[triangle] != kNoWheel || std::ranges::all_of(corners, is_at_road)) continue;
            for (const DVec3 corner : corners) bounds_.add(corner);
            body.push_back(corners);
        }
        if (size().z <= 0) return;
        for (const Corners& corners : body) cut(corners);
        ends_ = {read_end(0), read_end(1)};
    }

    /// 0 is the end that lies back, and 1 the one that lies along.
    [[nodiscard]] const BodyEnd& end(int side) const { return ends_[side]; }
    [[nodiscard]] DVec3 size() const { return bounds_.size(); }
    [[nodiscard]] double ahead_of_wheels(DVec3 point) const { return local(point).z - footprint_.center().z; }
    [[nodiscard]] bool is_in_line() const { return footprint_.size().x < radius_ / 2; }

    /// The radius of the wheels at one end over that at the other.
    [[nodiscard]] double wheel_ratio(int side) const {
        const double ratio = axles_.back().second / axles_.front().second;
        return side == 1 ? ratio : 1 / ratio;
    }

    [[nodiscard]] bool stands_alone() const {
        double widest = 0;
        for (std::size_t wheel = 1; wheel < axles_.size(); ++wheel)
            widest = std::max(widest, axles_[wheel].first - axles_[wheel - 1].first);
        const double middle = bounds_.center().z + (ends_[0].length - ends_[1].length) / 2;
        return middle > footprint_.low.z && middle < footprint_.high.z &&
               (widest > kGroupSpacing * radius_ || footprint_.size().z > kGroupShare * bed_length());
    }

    /// Whether it has room for a load between its wheels, as a cannon and an aeroplane have not.
    [[nodiscard]] bool has_bed() const {
        const double track = footprint_.size().x;
        const auto is_wide = [&](const Section& section) {
            return section.width() > 0.55 * track && section.gap < 0.1 * track;
        };
        const double wide = step() * static_cast<double>(std::ranges::count_if(sections_, is_wide));
        return wide > 0.6 * bed_length() && wide > 2 * radius_ && size().x < 1.7 * track;
    }

    [[nodiscard]] bool has_forks(int side) const {
        const BodyEnd& end = ends_[side];
        const Section& tine = end.middle;
        const bool is_flat = tine.width() / 2 - tine.gap > 1.5 * tine.height();
        return end.form == BodyEnd::kProngs && end.has_mast && size().y > 3.5 * radius_ && stands_alone() &&
               (tine.box.low.y < 0.6 * radius_ || is_flat || wheel_ratio(side) > 1.1);
    }

    /// What stands alone might as well drive, with a ram or a gun in front, so only a long and slender pole counts.
    [[nodiscard]] bool is_pulled_by(int side) const {
        const BodyEnd& end = ends_[side];
        if (end.form == BodyEnd::kBlunt || has_forks(side)) return false;
        if (end.form == BodyEnd::kProngs) return end.length > 0.25 * size().z;
        return !stands_alone() || (end.length > 0.18 * size().z && end.middle.height() < 0.5 * radius_);
    }

    [[nodiscard]] bool is_semi_trailer() const {
        const auto [least, most] = std::minmax(ends_[0].overhang, ends_[1].overhang);
        return !stands_alone() && most > 0.5 * size().z && least < 0.3 * size().z && size().z > 2.5 * size().x;
    }

    /// At the tip of a drawbar or between the tips of shafts; or else under the floor, where a kingpin is.
    [[nodiscard]] DVec3 hitch_at(int side) const {
        const BodyEnd& end = ends_[side];
        const int inward = end.form == BodyEnd::kBlunt ? kSectionCount / 12 : 0;
        const int index = side == 0 ? inward : kSectionCount - 1 - inward;
        const DAabb& box = sections_[index].box;
        const double height = box.empty() ? radius_ : end.form == BodyEnd::kBlunt ? box.low.y : box.center().y;
        return across_ * origin_.x + DVec3{0, origin_.y + height, 0} + along_ * place_of(index);
    }

private:
    [[nodiscard]] DVec3 local(DVec3 point) const {
        return DVec3{dot(point, across_), point.y, dot(point, along_)} - origin_;
    }
    [[nodiscard]] double step() const { return size().z / kSectionCount; }
    [[nodiscard]] double place_of(int section) const { return bounds_.low.z + (section + 0.5) * step(); }
    [[nodiscard]] double bed_length() const { return size().z - ends_[0].length - ends_[1].length; }

    void cut(const Corners& corners) {
        const auto [from, to] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
        for (auto index = static_cast<int>((from - bounds_.low.z) / step());
             index < kSectionCount && place_of(index) <= to; ++index) {
            const double place = place_of(index);
            DAabb line;
            for (int corner = 0; corner < 3; ++corner) {
                const DVec3 a = corners[corner];
                const DVec3 b = corners[(corner + 1) % 3];
                if ((a.z < place) != (b.z < place)) line.add(lerp(a, b, (place - a.z) / (b.z - a.z)));
            }
            if (line.empty()) continue;
            sections_[index].box.add(line);
            sections_[index].gap = std::min(sections_[index].gap, std::max({line.low.x, -line.high.x, 0.0}));
        }
    }

    [[nodiscard]] BodyEnd read_end(int side) const {
        const auto from_tip = [&](int count) -> const Section& {
            return sections_[side == 0 ? count : kSectionCount - 1 - count];
        };
        const double width = size().x;
        const auto is_thin = [&](const Section& section) { return section.height() < 1.1 * radius_; };
        const auto is_forked = [&](const Section& section) {
            return !section.box.empty() && is_thin(section) && section.gap > 0.06 * width && section.box.low.x < 0 &&
                   section.box.high.x > 0;
        };
        BodyEnd end{.overhang = side == 0 ? footprint_.low.z - bounds_.low.z : bounds_.high.z - footprint_.high.z};
        int count = 0;
        int forked = 0;
        for (; count + 1 < kSectionCount && (count + 1) * step() < end.overhang; ++count) {
            const Section& section = from_tip(count);
            if (section.width() > (is_thin(section) ? 0.8 : 0.5) * width && !is_forked(section)) break;
            forked += is_forked(section) ? 1 : 0;
        }
        if (count * step() < std::max(0.08 * size().z, 1.2 * radius_)) return end;

        end.tip = from_tip(0);
        end.middle = from_tip(count / 2);
        const DVec3 tip = end.tip.box.center();
        if (is_forked(end.tip) && 2 * forked > count) {
            end.form = BodyEnd::kProngs;
        } else if (end.tip.width() < 0.25 * width && is_thin(end.tip) && std::abs(tip.x) < 0.1 * width &&
                   tip.y < 2.4 * radius_) {
            end.form = BodyEnd::kDrawbar;
        } else {
            return end;
        }
        end.length = count * step();
        for (int behind = count - 1; behind < std::min(count + kSectionCount / 6, kSectionCount); ++behind)
            end.has_mast = end.has_mast || from_tip(behind).height() > 0.7 * size().y;
        return end;
    }

    DVec3 across_;
    DVec3 along_;
    DVec3 origin_;

    /// Of the wheels' lowest points, before `origin_` is taken off; and of the body.
    DAabb footprint_;
    DAabb bounds_;

    /// Of the largest wheel.
    double radius_ = 0;

    /// The place and the radius of each wheel, in order.
    std::vector<std::pair<double, double>> axles_;
    std::array<Section, kSectionCount> sections_;
    std::array<BodyEnd, 2> ends_;
};

bool has_word(const PlanHints& hints, std::initializer_list<std::string_view> known) {
    return std::ranges::any_of(hints.words,
                               [&](const std::string& word) { return std::ranges::count(known, word) > 0; });
}

bool names_trailer(const PlanHints& hints) {
    return has_word(hints, {"trailer", "semitrailer", "caravan", "cart", "oxcart", "carriage", "chariot", "horsebox"});
}

std::optional<BodyPlan> as_forklift(const BodyOutline& body, const PlanHints& hints) {
    const bool is_named =
        has_word(hints, {"forklift"}) || (has_word(hints, {"fork", "reach"}) && has_word(hints, {"lift", "truck"}));
    if (!is_named && (names_trailer(hints) || has_word(hints, {"wagon", "tractor", "car"}))) return {};
    BodyPlan plan{.purpose = Purpose::kForklift, .front_reason = "by its forks"};
    for (const int side : {0, 1}) {
        if (!body.has_forks(side) && !(is_named && body.end(side).form == BodyEnd::kProngs)) continue;
        plan.is_evident = body.has_forks(side);
        plan.front = 2 * side - 1;
        return plan;
    }
    if (!is_named || !body.stands_alone()) return {};
    if (hints.named_forks) {
        plan.front = body.ahead_of_wheels(*hints.named_forks);
    } else if (std::abs(body.wheel_ratio(1) - 1) > 0.1) {
        plan.front = body.wheel_ratio(1) - 1;
        plan.front_reason = "by its larger front wheels";
    }
    return plan;
}

std::optional<BodyPlan> as_trailer(const BodyOutline& body, const PlanHints& hints) {
    // A golf cart, or a lorry that was modelled in one with its trailer.
    const bool names_motor = has_word(hints, {"golf", "go", "motor", "electric", "car", "van", "camper", "truck",
                                              "lorry", "tractor", "tank", "excavator", "crane"});
    BodyPlan plan{.purpose = Purpose::kTrailer,
                  .stands_alone = body.stands_alone(),
                  .hitches = {body.hitch_at(0), body.hitch_at(1)}};
    const bool is_pulled = body.is_pulled_by(0) || body.is_pulled_by(1);
    plan.is_evident = body.has_bed() && (is_pulled || body.is_semi_trailer());
    const bool is_trailer =
        names_trailer(hints) ? !names_motor || is_pulled || !plan.stands_alone : plan.is_evident && !names_motor;
    if (!hints.stated_hitch && (!is_trailer || body.is_in_line())) return {};

    const auto pole = [&](int side) { return body.end(side).length * (body.is_pulled_by(side) ? 2 : 1); };
    if (const std::optional<DVec3> hitch = hints.stated_hitch ? hints.stated_hitch : hints.named_hitch) {
        plan.front = body.ahead_of_wheels(*hitch);
        plan.front_reason = "by its hitch";
        plan.hitches = {*hitch, *hitch};
    } else if (pole(0) != pole(1)) {
        plan.front = pole(1) - pole(0);
        plan.front_reason = "by its drawbar";
    } else if (!plan.stands_alone) {
        plan.front = body.end(1).overhang - body.end(0).overhang;
        plan.front_reason = "by the end that no axle bears";
    }
    return plan;
}

/// The set without the small wheels that a trailer parks on. Absent if it has none.
std::optional<WheelSet> without_parking_wheels(const WheelSet& set) {
    const Disc largest = std::ranges::max(set.wheels, {}, &Disc::radius);
    const DVec3 along = cross(set.across, DVec3{0, 1, 0});
    WheelSet kept{.across = set.across, .wheel_of = set.wheel_of, .raised = set.raised};
    std::vector<int> new_index;
    for (const Disc& wheel : set.wheels) {
        const auto is_abreast = [&](const Disc& other) {
            return std::abs(dot(other.center - wheel.center, along)) < wheel.radius;
        };
        const double least = std::ranges::count_if(set.wheels, is_abreast) == 1 ? kJockeyRadius : kLegWheelRadius;
        const bool stays = wheel.radius >= least * largest.radius;
        new_index.push_back(stays ? static_cast<int>(kept.wheels.size()) : kNoWheel);
        if (stays) kept.wheels.push_back(wheel);
    }
    if (kept.wheels.size() == set.wheels.size() || kept.wheels.size() < 2) return {};
    for (int& wheel : kept.wheel_of) wheel = wheel == kNoWheel ? kNoWheel : new_index[wheel];
    return kept;
}

}  // namespace

BodyPlan read_body_plan(const Mesh& mesh, WheelSet& set, const PlanHints& hints) {
    const BodyOutline body(mesh, set);
    if (body.size().z <= 0) return {};
    if (const auto plan = hints.stated_hitch ? std::nullopt : as_forklift(body, hints)) return *plan;
    if (std::optional<WheelSet> rolling = without_parking_wheels(set)) {
        // Any three-wheeler would pass for a semi-trailer without its front wheel.
        const BodyOutline unparked(mesh, *rolling);
        const bool is_towed =
            hints.stated_hitch || names_trailer(hints) || unparked.is_pulled_by(0) || unparked.is_pulled_by(1);
        if (const auto plan = is_towed ? as_trailer(unparked, hints) : std::nullopt) {
            set = std::move(*rolling);
            return *plan;
        }
    }
    return as_trailer(body, hints).value_or(BodyPlan{});
}

}  // namespace pipelines::vehicle
