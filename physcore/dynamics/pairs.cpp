#include "physcore/dynamics/pairs.h"

#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/simd/target.h"

#include <algorithm>
#include <utility>

namespace physcore::dynamics {
namespace {

float span_sum(const Aabb& box) { return dot(box.high - box.low, Vec3{1, 1, 1}); }

PHYSCORE_INLINE Aabb stretched(const Aabb& box, Vec3 shift) {
    return {box.low + min(shift, Vec3{}), box.high + max(shift, Vec3{})};
}

void predict(WorldState& world, std::uint32_t index) {
    RigidBody& body = world.bodies[index];
    const float dt = world.times.tick;
    body.expected_movement = {body.linear_velocity * dt, body.surface_shift(body.angular_velocity * dt)};
    if (body.is_dynamic()) {
        const Vec3 acceleration = world.def.gravity * body.def.gravity_scale + multiply(body.inverse_mass, body.force);
        body.expected_fall = length(acceleration) * dt * dt;
    }
    const float most = kMaxSpeculation * body.size();
    const float reach = kContactMargin * body.size() + body.expected_fall + std::min(body.expected_movement.turn, most);
    body.guarded_distance = reach + std::min(length(body.expected_movement.shift), most);
    fit_box(world, index, stretched(body.box.grown(reach), body.expected_movement.shift));
}

/// Whether `a` should be a contact's B. Contact points are offsets from A, and so most exact from a small body.
bool goes_second(const RigidBody& a, const RigidBody& b) {
    if (a.def.trigger != b.def.trigger) return a.def.trigger;
    if (a.is_dynamic() != b.is_dynamic()) return b.is_dynamic();
    return a.radius > b.radius;
}

void add_contact(WorldState& world, std::uint32_t index_a, std::uint32_t index_b) {
    if (goes_second(world.bodies[index_a], world.bodies[index_b])) std::swap(index_a, index_b);
    RigidBody& a = world.bodies[index_a];
    RigidBody& b = world.bodies[index_b];
    const bool trigger = b.def.trigger;
    if (a.def.trigger || (trigger ? a.motion == Motion::kStatic : !a.is_dynamic())) return;
    if (find_contact(world, index_a, index_b) != kNone || !may_collide(world, index_a, index_b)) return;

    const bool grounded = !trigger && !b.is_dynamic();
    const bool capped = !trigger && (a.def.impulse_cap || b.def.impulse_cap);
    const std::uint32_t index = world.contacts.add({
        .body_a = index_a,
        .body_b = index_b,
        .size = grounded ? a.size() : std::min(a.size(), b.size()),
        .core = std::min(a.def.shape.inner_radius(), b.def.shape.inner_radius()),
        .trigger = trigger,
        .grounded = grounded,
        .continuous = a.def.continuous || (b.is_dynamic() && b.def.continuous),
        .reported = trigger || a.def.report_contacts || b.def.report_contacts || capped,
        .capped = capped,
        .link_a = static_cast<std::uint32_t>(a.contacts.size()),
        .link_b = static_cast<std::uint32_t>(b.contacts.size()),
    });
    a.contacts.push_back({index, index_b, grounded});
    b.contacts.push_back({index, index_a, grounded});
}

void unlink(WorldState& world, std::uint32_t body, std::uint32_t link) {
    std::vector<ContactLink>& links = world.bodies[body].contacts;
    Contact& moved = world.contacts[links.back().contact];
    (moved.body_a == body ? moved.link_a : moved.link_b) = link;
    links[link] = links.back();
    links.pop_back();
}

}  // namespace

bool may_collide(const WorldState& world, std::uint32_t body_a, std::uint32_t body_b) {
    if (world.bodies[body_a].def.owner == world.bodies.id(body_b) ||
        world.bodies[body_b].def.owner == world.bodies.id(body_a)) {
        return false;
    }
    if (world.bodies[body_a].joints.size() > world.bodies[body_b].joints.size()) std::swap(body_a, body_b);
    for (const std::uint32_t index : world.bodies[body_a].joints) {
        const Joint& joint = world.joints[index];
        if (!joint.collide && joint.other_body(body_a) == body_b) return false;
    }
    const std::vector<BodyId>& ignored = world.bodies[body_a].ignored;
    if (std::ranges::find(ignored, world.bodies.id(body_b)) != ignored.end()) return false;
    return !world.def.filter || world.def.filter(world.bodies[body_a].def.filter, world.bodies[body_b].def.filter);
}

void update_pairs(WorldState& world) {
    for (const std::uint32_t body : world.awake) predict(world, body);
    std::vector<ProxyPair> pairs;
    world.broad_phase->find_new_pairs(pairs);
    for (const ProxyPair& pair : pairs) add_contact(world, pair.a, pair.b);
}

void fit_box(WorldState& world, std::uint32_t body, const Aabb& needed) {
    RigidBody& owner = world.bodies[body];
    const float size = owner.size();

    // Room for a few more ticks of the same movement.
    const Vec3 ahead = owner.expected_movement.shift * 3;
    const Vec3 most{size / 2, size / 2, size / 2};
    const Aabb fitted = stretched(needed.grown(kBoxMargin * size), min(max(ahead, -most), most));
    if (owner.fat_box.contains(needed) && span_sum(owner.fat_box) < span_sum(fitted) + 4 * kBoxMargin * size) return;
    owner.fat_box = fitted;
    world.broad_phase->move(body, owner.fat_box);
}

std::uint32_t find_contact(const WorldState& world, std::uint32_t body_a, std::uint32_t body_b) {
    if (world.bodies[body_a].contacts.size() > world.bodies[body_b].contacts.size()) std::swap(body_a, body_b);
    for (const ContactLink& link : world.bodies[body_a].contacts) {
        if (link.other_body == body_b) return link.contact;
    }
    return kNone;
}

void remove_contact(WorldState& world, std::uint32_t contact) {
    const Contact& removed = world.contacts[contact];
    world.events.record_end(world, removed);
    unlink(world, removed.body_a, removed.link_a);
    unlink(world, removed.body_b, removed.link_b);
    world.contacts.remove(contact);
}

void remove_joint(WorldState& world, std::uint32_t joint) {
    const Joint& removed = world.joints[joint];
    for (const std::uint32_t body : {removed.body_a, removed.body_b}) {
        if (body == kNone) continue;
        std::erase(world.bodies[body].joints, joint);
        wake_island(world, body);
        if (!removed.collide) world.broad_phase->refresh(body);
    }
    world.joints.remove(joint);
}

}  // namespace physcore::dynamics
