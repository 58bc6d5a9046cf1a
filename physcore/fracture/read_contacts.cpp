#include "physcore/dynamics/world_state.h"
#include "physcore/fracture/system_state.h"

#include <algorithm>

namespace physcore::fracture {
namespace {

/// Of two objects that meet, each breaks if it is within this factor of the weaker.
constexpr float kEqualStrength = 1.05f;

/// One body of a contact.
struct ContactSide {
    const dynamics::RigidBody& body;

    /// Null when it cannot break.
    LiveFragment* fragment = nullptr;

    [[nodiscard]] Vec3 to_local(DVec3 point) const { return to_float(inverse(body.pose) * point); }

    /// The speed that a unit impulse gives at a point, along its direction.
    [[nodiscard]] float response(DVec3 point, Vec3 direction) const {
        if (!body.is_dynamic()) return 0;
        const Vec3 arm = cross(to_float(point - body.center), direction);
        return dot(multiply(body.inverse_mass, direction), direction) + dot(arm, body.inverse_inertia() * arm);
    }
};

using ContactSides = std::array<ContactSide, 2>;

bool share_patch(const ContactEventPoint& a, const ContactEventPoint& b) {
    return a.normal == b.normal && a.part_a.sub_shape == b.part_a.sub_shape &&
           a.part_b.sub_shape == b.part_b.sub_shape && a.part_b.triangle == b.part_b.triangle;
}

/// The points of one patch that reached its cap. `carried` takes them from where B was to where it is.
void add_blows(SystemState& state, const ContactSides& sides, std::span<const ContactEventPoint> points,
               const DTransform& carried) {
    float passed = 0;
    float approach = 0;
    DVec3 offset;
    for (const ContactEventPoint& point : points) {
        passed += point.normal_impulse;
        approach += point.approach_speed * point.normal_impulse;
        offset += (point.position - points[0].position) * double{point.normal_impulse};
    }
    if (passed <= 0) return;
    const DVec3 center = carried * (points[0].position + offset / double{passed});
    const float response = sides[0].response(center, points[0].normal) + sides[1].response(center, points[0].normal);
    const float impulse = response > 0 ? std::max(passed, approach / passed / response) : passed;

    // The solver asked for the cap a little way from here, so what gives way is found anew.
    std::array<Blow, 2> blows;
    std::array<float, 2> caps{};
    for (const int side : {0, 1}) {
        const ContactSide& own = sides[side];
        blows[side] = {own.to_local(center), impulse};
        caps[side] = own.body.def.impulse_cap ? own.body.def.impulse_cap(blows[side].point) : 0;
        if (!(caps[side] > 0)) caps[side] = std::numeric_limits<float>::infinity();
    }
    for (const int side : {0, 1}) {
        LiveFragment* fragment = sides[side].fragment;
        if (fragment == nullptr || caps[side] > kEqualStrength * caps[1 - side]) continue;
        blows[side].leaf = state.damage_of(*fragment).tree->nearest_leaf(fragment->cluster->cover, blows[side].point);
        fragment->blows.push_back(blows[side]);
    }
}

}  // namespace

void read_contacts(SystemState& state, const World& world) {
    const auto side_of = [&](BodyId body) {
        const auto found = state.fragments.find(body);
        const bool can_break = found != state.fragments.end() && !found->second.cluster->bonds.empty();
        return ContactSide{world.data().bodies[body.index], can_break ? &found->second : nullptr};
    };
    const float hertz = world.definition().hertz;
    for (const ContactEvent& event : world.events().contacts) {
        if (event.points.empty() || !world.contains(event.body_a) || !world.contains(event.body_b)) continue;
        const ContactSides sides{side_of(event.body_a), side_of(event.body_b)};
        if (sides[0].fragment == nullptr && sides[1].fragment == nullptr) continue;

        // Points are on B as it stood when the tick began. It is now that the two touch.
        const DTransform carried = sides[1].body.pose * inverse(*world.interpolated_pose(event.body_b, 0));
        for (std::span<const ContactEventPoint> rest = event.points; !rest.empty();) {
            const auto end =
                std::ranges::find_if_not(rest, [&](const auto& point) { return share_patch(point, rest[0]); });
            const std::span<const ContactEventPoint> patch(rest.begin(), std::max(end, rest.begin() + 1));
            if (patch[0].capped) add_blows(state, sides, patch, carried);
            rest = rest.subspan(patch.size());
        }
        for (const int side : {0, 1}) {
            const ContactSide& own = sides[side];
            if (own.fragment == nullptr) continue;
            for (const ContactEventPoint& point : event.points) {
                const Vec3 force = (point.normal * point.normal_impulse + point.friction_impulse) * hertz;
                own.fragment->loads.push_back({own.to_local(carried * point.position),
                                               unrotate(to_float(own.body.pose.rotation), side == 0 ? -force : force)});
            }
        }
    }
}

}  // namespace physcore::fracture
