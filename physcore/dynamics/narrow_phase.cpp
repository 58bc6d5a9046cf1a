#include "physcore/dynamics/narrow_phase.h"

#include "physcore/collision/queries.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/patches.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/simd/target.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace physcore::dynamics {
namespace {

using collision::Manifold;

constexpr std::size_t kContactsPerTask = 96;

/// Contacts lie scattered in memory, so each is fetched this many turns before its own.
constexpr std::size_t kFetchAhead = 8;

float least_separation(const Manifold& manifold) {
    float least = std::numeric_limits<float>::infinity();
    for (int index = 0; index < manifold.point_count; ++index)
        least = std::min(least, manifold.points[index].separation);
    return least;
}

/// How far a pair may close in this tick. Metres.
struct Approach {
    /// Of A against B, and its length.
    Vec3 shift;
    float travel = 0;

    /// From falling and turning.
    float sway = 0;

    /// The margin without travel, and the most that travel adds to it.
    float close = 0;
    float most = 0;

    /// `has_joints` is of the world, and only saves asking the bodies.
    Approach(const Contact& contact, const RigidBody& a, const RigidBody& b, bool has_joints)
        : sway(std::max(a.expected_fall, b.expected_fall)), most(kMaxSpeculation * contact.size) {
        if (contact.continuous) {
            shift = a.expected_movement.shift - b.expected_movement.shift;
            travel = length(shift);
            sway += std::min(a.expected_movement.turn + b.expected_movement.turn, most);
            // Bodies that fall together close fast once the ground stops one of them, which happens within a tick. That
            // matters for limbs, and for whatever would then sink in past its middle.
            if (!contact.grounded) {
                const float fastest = std::sqrt(
                    std::max(length_squared(a.expected_movement.shift), length_squared(b.expected_movement.shift)));
                if (fastest > contact.core || (has_joints && !a.joints.empty() && !b.joints.empty()))
                    sway += std::min(fastest, most);
            }
        }
        close = kContactMargin * contact.size + sway;
    }

    [[nodiscard]] bool is_close(const Manifold& manifold) const { return least_separation(manifold) < close; }

    /// Whether only travel can reach the manifold's plane, and does.
    [[nodiscard]] bool is_in_the_way(const Manifold& manifold) const {
        const float separation = least_separation(manifold);
        return separation >= close && separation < dot(shift, manifold.normal) + sway;
    }
};

/// How far A, at `pose`, can go along `shift` before it meets B.
std::optional<float> distance_to_hit(const RigidBody& a, const DTransform& pose, Vec3 shift, const RigidBody& b) {
    std::optional<float> nearest;
    collision::sweep(a.def.shape, pose, normalize(shift), length(shift), b.def.shape, b.pose,
                     [&](const collision::Hit& hit) {
                         nearest = hit.distance;
                         return collision::Search::kClip;
                     });
    return nearest;
}

/// Updates contacts on one thread.
class Updater {
public:
    explicit Updater(WorldState& world) : world_(world) {}

    /// One contact, or all the grounded ones of one body.
    void update(std::span<const ActiveContact> group) {
        bool stale = false;
        for (const ActiveContact& active : group) stale |= note_movement(world_.contacts[active.contact]);
        if (!stale) {
            for (const ActiveContact& active : group) turn_anchors(world_, world_.contacts[active.contact]);
            return;
        }

        manifolds_.clear();
        found_.clear();
        for (const ActiveContact& active : group) {
            Contact& contact = world_.contacts[active.contact];
            if (!contact.parted) collide(contact);
        }
        if (found_.size() > 1) smooth_seams();
        const Vec3 lift = lift_off_supports();
        for (Found& found : found_) look_ahead(found, lift);
        for (const Found& found : found_) {
            rebuild_patches(world_, *found.contact, manifolds_of(found), found.advance, scratch_);
        }
    }

private:
    struct Found {
        Contact* contact = nullptr;
        Approach approach;
        std::size_t begin = 0;
        std::size_t end = 0;
        Vec3 advance;
    };

    std::span<Manifold> manifolds_of(const Found& found) {
        return {manifolds_.data() + found.begin, manifolds_.data() + found.end};
    }

    /// Says whether the contact needs new patches. The solver has kept the separations of the old ones up to date.
    bool note_movement(Contact& contact) const {
        const RigidBody& a = world_.bodies[contact.body_a];
        const RigidBody& b = world_.bodies[contact.body_b];
        contact.parted = !a.fat_box.overlaps(b.fat_box);
        if (contact.trigger) {
            contact.overlapping = is_inside(a, b, contact.overlapping);
            return false;
        }
        if (contact.parted) {
            contact.patches.clear();
            return false;
        }
        contact.drift += length(a.last_movement.shift - b.last_movement.shift);
        contact.drift += a.last_movement.turn + b.last_movement.turn;
        const Approach approach(contact, a, b, world_.joints.capacity() > 0);
        if (contact.drift + approach.sway + approach.travel > contact.margin) return true;
        return !contact.patches.empty() && (a.rocks || b.rocks || contact.drift > kReuseDistance * contact.size);
    }

    /// A visitor that went right through the trigger in the last tick counts for this one.
    bool is_inside(const RigidBody& visitor, const RigidBody& trigger, bool was_inside) const {
        const auto stop = [](const collision::Hit&) { return collision::Search::kStop; };
        if (!collision::overlap(visitor.def.shape, visitor.pose, trigger.def.shape, trigger.pose, stop)) return true;
        const Vec3 back = trigger.last_movement.shift - visitor.last_movement.shift;
        return !was_inside && visitor.def.continuous && length(back) > visitor.def.shape.inner_radius() &&
               distance_to_hit(visitor, visitor.pose, back, trigger).has_value();
    }

    void collide(Contact& contact) {
        const RigidBody& a = world_.bodies[contact.body_a];
        const RigidBody& b = world_.bodies[contact.body_b];
        const Approach approach(contact, a, b, world_.joints.capacity() > 0);
        const std::size_t begin = manifolds_.size();
        contact.margin = approach.close + std::min(approach.travel, approach.most);
        contact.drift = 0;
        contact.unguarded = false;
        const float clearance = collision::find_contacts(a.def.shape, a.pose, b.def.shape, b.pose, contact.margin,
                                                         contact.cache, manifolds_);
        contact.margin = std::max(contact.margin, clearance - kContactMargin * contact.size);
        found_.push_back({&contact, approach, begin, manifolds_.size()});
    }

    /// A small step away from whatever A is touching. A sweep from there does not graze the floor or its seams.
    Vec3 lift_off_supports() {
        Vec3 away;
        for (const Found& found : found_) {
            for (const Manifold& manifold : manifolds_of(found)) {
                if (found.approach.is_close(manifold)) away -= manifold.normal;
            }
        }
        return away == Vec3{} ? away : normalize(away) * (kSweepLift * found_.front().contact->size);
    }

    /// A distant contact point stands for an endless plane, which would stop a body that only flies past. And what is
    /// beyond the margin has no points at all. A sweep settles both.
    void look_ahead(Found& found, Vec3 lift) {
        const Approach& approach = found.approach;
        const auto is_close = [&](const Manifold& manifold) { return approach.is_close(manifold); };
        const auto is_in_the_way = [&](const Manifold& manifold) { return approach.is_in_the_way(manifold); };
        const bool touching = std::ranges::any_of(manifolds_of(found), is_close);
        const bool outruns_margin = !touching && approach.travel > approach.most;
        if (!outruns_margin && std::ranges::none_of(manifolds_of(found), is_in_the_way)) return;

        Contact& contact = *found.contact;
        const RigidBody& a = world_.bodies[contact.body_a];
        const DTransform lifted{a.pose.position + to_double(lift), a.pose.rotation};
        const std::optional<float> hit = distance_to_hit(a, lifted, approach.shift, world_.bodies[contact.body_b]);
        contact.margin = -1;
        contact.unguarded = !hit;
        if (!touching && (hit || lift == Vec3{})) {
            collide_ahead(found, hit);
        } else if (!hit) {
            for (Manifold& manifold : manifolds_of(found)) {
                if (is_in_the_way(manifold)) manifold.point_count = 0;
            }
        }
    }

    /// Replaces the manifolds by those of the moment when the bodies meet. Without a hit, falling and turning may still
    /// close what is left where the flight ends.
    void collide_ahead(Found& found, std::optional<float> hit) {
        const RigidBody& a = world_.bodies[found.contact->body_a];
        const RigidBody& b = world_.bodies[found.contact->body_b];
        const Approach& approach = found.approach;
        const float distance = hit.value_or(approach.travel);
        found.advance = approach.shift * (distance / approach.travel);
        const DTransform pose{a.pose.position + to_double(found.advance), a.pose.rotation};
        const float margin = approach.close + std::min(approach.travel - distance, approach.most);
        found.begin = manifolds_.size();
        collision::find_contacts(a.def.shape, pose, b.def.shape, b.pose, margin, found.contact->cache, manifolds_);
        found.end = manifolds_.size();
        if (hit) return;
        for (Manifold& manifold : manifolds_of(found)) {
            if (dot(manifold.normal, approach.shift) <= 0) manifold.point_count = 0;
        }
    }

    void smooth_seams() {
        grounds_.clear();
        for (const Found& found : found_) {
            if (found.begin == found.end) continue;
            const RigidBody& ground = world_.bodies[found.contact->body_b];
            grounds_.push_back({&ground.def.shape, ground.pose, false, manifolds_of(found)});
        }
        const RigidBody& body = world_.bodies[found_.front().contact->body_a];
        if (grounds_.size() > 1) collision::smooth_seams(body.def.shape, body.pose, grounds_);
    }

    WorldState& world_;
    std::vector<Manifold> manifolds_;
    std::vector<Found> found_;
    std::vector<collision::GroundContact> grounds_;
    std::vector<Patch> scratch_;
};

void activate(WorldState& world, std::uint32_t contact, std::uint32_t group) {
    if (std::exchange(world.contacts[contact].tick, world.tick) != world.tick) {
        world.active_contacts.push_back({contact, group});
    }
}

/// `early` is for the bodies that were awake as the tick began, whose loose contacts no other body can have listed.
void activate_contacts_of(WorldState& world, std::uint32_t index, bool early) {
    const RigidBody& body = world.bodies[index];
    if (body.is_dynamic()) {
        for (const ContactLink& link : body.contacts) {
            if (link.grounded) activate(world, link.contact, index);
        }
    }
    for (const ContactLink& link : body.contacts) {
        if (link.grounded) {
            // An awake dynamic body lists its grounded contacts itself, together.
            if (!body.is_dynamic() && !world.bodies[link.other_body].is_awake()) activate(world, link.contact, kNone);
        } else if (world.bodies[link.other_body].awake_index < body.awake_index) {
            continue;
        } else if (early) {
            world.active_contacts.push_back({link.contact, kNone});
        } else {
            activate(world, link.contact, kNone);
        }
    }
}

void update_in_parallel(WorldState& world, std::span<ActiveContact> contacts) {
    const auto continues_group = [&](std::size_t index) {
        return index > 0 && index < contacts.size() && contacts[index].group != kNone &&
               contacts[index].group == contacts[index - 1].group;
    };
    run_tasks(world.def.executor, (contacts.size() + kContactsPerTask - 1) / kContactsPerTask, [&](std::size_t task) {
        Updater updater(world);
        std::size_t begin = task * kContactsPerTask;
        const std::size_t last = std::min(begin + kContactsPerTask, contacts.size());
        while (continues_group(begin)) ++begin;
        while (begin < last) {
            std::size_t end = begin + 1;
            while (continues_group(end)) ++end;
            if (end + kFetchAhead < contacts.size()) {
                PHYSCORE_PREFETCH(&world.contacts[contacts[end + kFetchAhead].contact]);
                const Contact& soon = world.contacts[contacts[end + kFetchAhead / 2].contact];
                PHYSCORE_PREFETCH(&world.bodies[soon.body_a]);
                PHYSCORE_PREFETCH(&world.bodies[soon.body_b]);
            }
            updater.update(contacts.subspan(begin, end - begin));
            for (; begin < end; ++begin) {
                const Contact& contact = world.contacts[contacts[begin].contact];
                contacts[begin].has_patches = !contact.patches.empty();
                contacts[begin].has_news = contact.reported || contact.parted || contact.unguarded;
            }
        }
    });
}

void spread_waking(WorldState& world, const Contact& contact) {
    RigidBody& a = world.bodies[contact.body_a];
    const RigidBody& b = world.bodies[contact.body_b];
    if (contact.unguarded && contact.grounded) a.guarded_distance = 0;
    if (contact.patches.empty()) return;
    if (!a.is_awake() && (b.is_awake() || b.teleported)) wake_island(world, contact.body_a);
    if (!b.is_awake() && a.is_awake() && !contact.grounded) wake_island(world, contact.body_b);
}

}  // namespace

void update_contacts(WorldState& world) {
    world.active_contacts.clear();
    std::size_t bodies_done = 0;
    std::size_t contacts_done = 0;
    for (bool first = true; first || bodies_done < world.awake.size(); first = false) {
        for (; bodies_done < world.awake.size(); ++bodies_done)
            activate_contacts_of(world, world.awake[bodies_done], first);
        if (first) {
            for (const BodyId body : world.disturbed) {
                if (world.bodies.contains(body) && !world.bodies[body.index].is_awake())
                    activate_contacts_of(world, body.index, false);
            }
        }
        const auto fresh = std::span(world.active_contacts).subspan(contacts_done);
        update_in_parallel(world, fresh);
        for (const ActiveContact& active : fresh) {
            if (active.has_patches || active.has_news) spread_waking(world, world.contacts[active.contact]);
        }
        contacts_done = world.active_contacts.size();
    }
    for (const BodyId body : world.disturbed) {
        if (world.bodies.contains(body)) world.bodies[body.index].teleported = false;
    }
    world.disturbed.clear();
}

}  // namespace physcore::dynamics
