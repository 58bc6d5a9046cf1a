#include "formats/text/matching.h"
#include "physcore/math/trig.h"
#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace pipelines::vehicle {
namespace {

/// Wheels less than this many radii apart along the vehicle share an axle.
constexpr double kSameAxle = 0.8;

/// A two-wheeler whose axles slope by more than this sine was saved leaning.
constexpr double kLeastSavedLean = 0.03;

/// 1 for a name that belongs at the front, -1 for the rear, and else 0.
double end_by_name(std::string_view name) {
    double place = 0;
    for (const std::string& word : formats::words_of(name)) {
        const auto is = [&](std::initializer_list<std::string_view> known) {
            return std::ranges::count(known, word) > 0;
        };
        if (word.starts_with("front") || word.starts_with("headl") ||
            is({"fl", "fr", "lf", "rf", "hood", "bonnet", "grille", "windshield", "windscreen", "handlebar"}))
            place = 1;
        if (word.starts_with("rear") || word.starts_with("tail") ||
            is({"back", "rl", "rr", "bl", "br", "lr", "lb", "rb", "trunk", "exhaust"}))
            place = -1;
    }
    return place;
}

/// Each clue is positive when the vehicle faces `stance.forward`, negative when it faces back, and 0 when it is silent.
class FacingClues {
public:
    FacingClues(const formats::Scene& scene, const Mesh& mesh, DVec3 offset, const Stance& stance)
        : scene_(scene), mesh_(mesh), offset_(offset), stance_(stance) {}

    [[nodiscard]] double names() const {
        std::map<std::uint32_t, DAabb> nodes;
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle)
            nodes[mesh_.tags[triangle]].add(stance_.local(mesh_.positions[mesh_.triangles[triangle][0]]));
        double votes = 0;
        for (const auto& [node, bounds] : nodes) {
            const formats::SceneNode& named = scene_.nodes[node];
            double side = end_by_name(named.name);
            if (side == 0 && named.parent >= 0) side = end_by_name(scene_.nodes[named.parent].name);
            votes += side * ahead(bounds.center().z);
        }
        // A rigged vehicle is one mesh, whose bones bear the names. Their places count if they lie within it.
        for (const formats::SceneSkin& skin : scene_.skins) {
            for (const int joint : skin.joints) {
                const DVec3 place = stance_.local(scene_.nodes[joint].world.translation + offset_);
                if (stance_.outline.contains(place)) votes += end_by_name(scene_.nodes[joint].name) * ahead(place.z);
            }
        }
        return std::abs(votes) > 0.3 ? votes : 0;
    }

    [[nodiscard]] double steering() const {
        return over_wheels([&](std::size_t wheel) {
            return std::abs(stance_.saved_turn(wheel)) > physcore::trig::radians(8) ? 1 : 0;
        });
    }

    /// As on a tractor or a dragster.
    [[nodiscard]] double larger_rear_wheels() const {
        const std::vector<Disc>& wheels = stance_.set.wheels;
        const double least = std::ranges::min(wheels, {}, &Disc::radius).radius;
        return stance_.is_in_line()
                   ? 0
                   : -over_wheels([&](std::size_t wheel) { return wheels[wheel].radius > 1.15 * least ? 1 : 0; });
    }

    /// A lorry has its twin axles behind, and a tricycle its pair.
    [[nodiscard]] double more_rear_wheels() const {
        return -over_wheels([](std::size_t) { return 1; });
    }

    /// They are the widest thing in a two-wheeler's upper half.
    [[nodiscard]] double handlebars() const {
        if (!stance_.is_in_line()) return 0;
        const DVec3 middle{stance_.footprint.center().x, stance_.outline.center().y, 0};
        DVec3 widest;
        for (const Triangle& triangle : mesh_.triangles) {
            for (const std::uint32_t corner : triangle) {
                const DVec3 place = stance_.local(mesh_.positions[corner]) - middle;
                if (place.y > 0 && std::abs(place.x) > std::abs(widest.x)) widest = place;
            }
        }
        return widest.x == 0 ? 0 : ahead(widest.z);
    }

    /// A bonnet is lower than a roof.
    [[nodiscard]] double low_nose() const {
        double moment = 0;
        for (const Triangle& triangle : mesh_.triangles) {
            const Corners corners = corners_of(mesh_.positions, triangle);
            const DVec3 place = stance_.local(centroid(corners)) - stance_.outline.center();
            if (place.y > 0) moment -= length(area_vector(corners)) * place.y * place.z;
        }
        return moment;
    }

private:
    /// From -1 at one end of the wheelbase to 1 at the other.
    [[nodiscard]] double ahead(double place) const {
        return std::clamp(2 * (place - stance_.footprint.center().z) / std::max(stance_.wheelbase(), 1e-9), -1.0, 1.0);
    }

    [[nodiscard]] double over_wheels(physcore::FunctionRef<int(std::size_t)> counts) const {
        double sum = 0;
        for (std::size_t wheel = 0; wheel < stance_.set.wheels.size(); ++wheel)
            sum += counts(wheel) * ahead(stance_.local(stance_.set.wheels[wheel].center).z);
        return std::abs(sum) > 0.7 ? sum : 0;
    }

    const formats::Scene& scene_;
    const Mesh& mesh_;
    DVec3 offset_;
    const Stance& stance_;
};

void face(Stance& stance, const Mesh& mesh, DVec3 forward) {
    stance.forward = forward;
    stance.left = cross(stance.up, forward);
    stance.footprint = stance.outline = {};
    for (Disc& wheel : stance.set.wheels) {
        if (dot(wheel.axis, stance.left) < 0) wheel.axis = -wheel.axis;
        stance.footprint.add(stance.local(wheel.center) - DVec3{0, wheel.radius, 0});
    }
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) stance.outline.add(stance.local(mesh.positions[corner]));
    }
}

std::pair<double, const char*> choose_front(const FacingClues& clues, DVec3 forward) {
    if (const double side = clues.names(); side != 0) return {side, "by the names of its parts"};
    if (const double side = clues.steering(); side != 0) return {side, "by the wheels that were saved turned"};
    if (const double side = clues.larger_rear_wheels(); side != 0) return {side, "by its larger rear wheels"};
    if (std::abs(forward.z) > 0.99) return {forward.z, "as most models do"};
    if (const double side = clues.handlebars(); side != 0) return {side, "by its handlebars"};
    if (const double side = clues.more_rear_wheels(); side != 0) return {side, "by its having more wheels behind"};
    return {clues.low_nose(), "by its outline"};
}

/// A cart that was saved tipped onto its shafts is towed with them level with its axle.
void level_drawbar(Stance& stance, const Mesh& mesh, DVec3 hitch) {
    const Disc& wheel = stance.set.wheels[0];
    const DVec3 pole = stance.local(hitch - wheel.center);
    if (stance.axle_count() > 1 || pole.y > -wheel.radius / 2 || pole.z < wheel.radius) return;
    const DVec3 forward = normalize(stance.placed({0, pole.y, pole.z}));
    stance.up = cross(forward, stance.left);
    face(stance, mesh, forward);
}

/// A hitch that was guessed is brought out ahead of the wheels, and up off the road.
DVec3 within_reach(const Stance& stance, DVec3 hitch) {
    const double radius = stance.set.wheels[0].radius;
    const DVec3 place = stance.local(hitch);
    return stance.placed({place.x, std::max(place.y, stance.footprint.low.y + radius / 2),
                          std::max(place.z, stance.footprint.high.z + radius)});
}

void put_in_order(Stance& stance) {
    const std::vector<Disc> wheels = stance.set.wheels;
    const auto place = [&](int wheel) { return stance.local(wheels[wheel].center); };
    std::vector<int> order(wheels.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int wheel) { return -place(wheel).z; });
    std::vector<std::uint32_t> axles(wheels.size());
    for (std::size_t rank = 1; rank < order.size(); ++rank) {
        const bool is_next = place(order[rank - 1]).z - place(order[rank]).z > kSameAxle * wheels[order[rank]].radius;
        axles[order[rank]] = axles[order[rank - 1]] + (is_next ? 1 : 0);
    }
    std::ranges::stable_sort(order, {}, [&](int wheel) { return std::pair(axles[wheel], -place(wheel).x); });

    std::vector<int> new_index(wheels.size());
    for (int rank = 0; rank < std::ssize(order); ++rank) {
        stance.set.wheels[rank] = wheels[order[rank]];
        stance.axle_of.push_back(axles[order[rank]]);
        new_index[order[rank]] = rank;
    }
    for (int& wheel : stance.set.wheel_of) wheel = wheel == kNoWheel ? kNoWheel : new_index[wheel];
}

}  // namespace

double Stance::saved_turn(std::size_t wheel) const {
    const DVec3 axis = local(set.wheels[wheel].axis);
    return physcore::trig::atan2(-axis.z, axis.x);
}

std::optional<DVec3> stated_forward(const formats::Settings& settings) {
    if (settings.vehicle.forward == formats::VehicleForward::kAuto) return {};
    constexpr DVec3 kForwards[] = {{}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    return kForwards[static_cast<std::size_t>(settings.vehicle.forward)];
}

Stance make_stance(const formats::Scene& scene, const Mesh& mesh, DVec3 offset, WheelSet set, const BodyPlan& plan,
                   const formats::Settings& settings) {
    Stance stance{.set = std::move(set), .up = {0, 1, 0}, .purpose = plan.purpose};
    const DVec3 along = cross(stance.set.across, stance.up);
    face(stance, mesh, along);
    if (const DVec3 axle = stance.set.wheels[0].axis; stance.is_in_line() && std::abs(axle.y) > kLeastSavedLean) {
        const auto straightest = std::ranges::min(stance.set.wheels, {},
                                                  [&](const Disc& wheel) { return std::abs(dot(wheel.axis, along)); });
        stance.up = normalize(cross(along, straightest.axis));
        face(stance, mesh, along);
    }
    const std::optional<DVec3> stated = stated_forward(settings);
    const auto [side, reason] = stated            ? std::pair(dot(*stated, along), "as the setting says")
                                : plan.front != 0 ? std::pair(plan.front, plan.front_reason)
                                                  : choose_front(FacingClues(scene, mesh, offset, stance), along);
    stance.forward_reason = reason;
    // Adding zero clears a negative zero, which would show in the exports.
    face(stance, mesh, (side < 0 ? -along : along) + DVec3{});
    put_in_order(stance);
    if (plan.purpose == Purpose::kTrailer) {
        stance.hitch = plan.hitches[side < 0 ? 0 : 1];
        stance.leans_on_hitch = !plan.stands_alone;
        level_drawbar(stance, mesh, *stance.hitch);
        if (!settings.vehicle.hitch) stance.hitch = within_reach(stance, *stance.hitch);
    }
    return stance;
}

}  // namespace pipelines::vehicle
