#include "physcore/dynamics/island_loads.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

/// The most that one contact may sag: a share of the thinner body, and metres.
constexpr float kMaxSagShare = 0.05f;
constexpr float kMaxSag = 0.02f;

/// The most that a stack may sag, as a share of its height.
constexpr float kMaxStackSag = 0.003f;

constexpr float kLeastCrushingRatio = 3;

/// The most that a joint may open, as a share of its link: where the chain hangs, and where it is only swung about.
constexpr float kMaxHangingGap = 0.005f;
constexpr float kMaxLooseGap = 0.02f;

/// A link that carries more than this many times its mass is whipped about, and gains energy, at any size.
constexpr float kMaxLinkRatio = 25;

/// A joint is stiffer than a contact, but is also swung. This is its gap over a contact's sag, as measured on chains.
constexpr float kJointSag = 0.5f;

/// Cosines from the vertical: of a normal that bears weight, and of one on which a body lies flat.
constexpr float kBearing = 0.3f;
constexpr float kLiesFlat = 0.995f;

/// Whether something keeps the body from going along `direction`.
bool is_held_back(const WorldState& world, const RigidBody& body, Vec3 direction) {
    if (!body.joints.empty()) return true;
    return std::ranges::any_of(body.contacts, [&](const ContactLink& link) {
        const Contact& contact = world.contacts[link.contact];
        const float side = contact.body_b == link.other_body ? 1 : -1;
        return std::ranges::any_of(contact.patches,
                                   [&](const Patch& patch) { return side * dot(patch.normal, direction) > kBearing; });
    });
}

}  // namespace

void IslandLoads::measure(const WorldState& world, const Connections& connections) {
    const Vec3 up = -normalize(world.def.gravity);
    bearers_.assign(world.awake.size() + 1, {});
    for (std::size_t index = 0; index < world.awake.size(); ++index) {
        const RigidBody& body = world.bodies[world.awake[index]];
        if (!body.is_dynamic()) continue;
        Bearer& bearer = bearers_[index + 1];
        bearer.mass = bearer.carried = body.mass();
        bearer.height = dot(body.center, to_double(up));
        const Vec3 extents = body.def.shape.bounds().size();
        const Vec3 upright = abs(unrotate(to_float(body.pose.rotation), up));
        const int axis = largest_axis(upright);
        bearer.thickness = dot(extents, upright);
        bearer.width = std::min(extents[(axis + 1) % 3], extents[(axis + 2) % 3]);
    }

    // Of a contact that carries its own body: g / omega^2.
    const float omega = 2 * static_cast<float>(trig::kPi) * kContactRate / world.times.substep;
    const float sag = length(world.def.gravity) / (omega * omega);
    if (sag > 0) {
        find_supports(connections, up);
        weigh_stacks(sag);
    }
    find_crushed(world, connections);

    // Without gravity a chain is still swung and jerked.
    if (!connections.joints.empty())
        weigh_chains(world, connections, kJointSag * std::max(sag, 9.81f / (omega * omega)));
}

void IslandLoads::find_supports(const Connections& connections, Vec3 up) {
    supports_.clear();
    for (std::size_t index = 0; index < connections.contacts.size(); ++index) {
        const Contact& contact = *connections.contacts[index];
        const Edge& edge = connections.contact_edges[index];
        float rise = 0;
        bool flat = false;
        for (const Patch& patch : contact.patches) {
            // A face that is about to land flat counts already.
            const float cosine = dot(patch.normal, up);
            const bool lands_flat = std::abs(cosine) > kLiesFlat && patch.point_count >= 3;
            if (!lands_flat && patch.load == 0 && patch.points[0].separation > kContactMargin * contact.size) continue;
            if (std::abs(cosine) > std::abs(rise)) rise = cosine;
            flat |= lands_flat;
        }
        if (std::abs(rise) < kBearing || (rise > 0 && !edge.dynamic_b)) continue;
        const std::uint32_t lower = rise > 0 ? edge.row_a : edge.dynamic_b ? edge.row_b : 0;
        Bearer& upper = bearers_[rise > 0 ? edge.row_b : edge.row_a];

        // Weight only ever passes downward, so that it cannot go round in a ring.
        if (lower != 0 && bearers_[lower].height >= upper.height) continue;
        supports_.push_back({lower, upper.first_support, flat});
        upper.first_support = static_cast<std::uint32_t>(supports_.size() - 1);
        ++upper.support_count;
        ++bearers_[lower].waiting;
    }
}

/// From the top down, each body shares what it carries evenly among its supports.
void IslandLoads::weigh_stacks(float sag) {
    queue_.clear();
    for (std::uint32_t row = 1; row < bearers_.size(); ++row) {
        if (bearers_[row].waiting == 0) queue_.push_back(row);
    }
    for (std::size_t next = 0; next < queue_.size(); ++next) {
        Bearer& upper = bearers_[queue_[next]];
        for (std::uint32_t link = upper.first_support; link != kNone; link = supports_[link].next) {
            const Support& support = supports_[link];
            Bearer& lower = bearers_[support.row];
            const bool grounded = support.row == 0;
            const float share = upper.carried / static_cast<float>(upper.support_count);
            const Bearer& lighter = grounded || upper.mass < lower.mass ? upper : lower;
            const float sunk = sag * share / lighter.mass;

            // What a body sinks under its own weight, it would sink alone.
            float strain = (sunk - sag) / std::min(kMaxSagShare * lighter.thickness, kMaxSag);
            const float stack_sag = upper.stack_sag + sunk;
            const float stack_height = upper.stack_height + upper.thickness;
            if (support.flat && upper.stack_height > 0) {
                strain = std::max(strain, stack_sag / (kMaxStackSag * stack_height));
                upper.demand.lean = std::max(upper.demand.lean, stack_sag * stack_height / (upper.width * upper.width));
            }
            upper.demand.strain = std::max(upper.demand.strain, strain);
            if (grounded) continue;

            lower.carried += share;
            if (support.flat && stack_sag > lower.stack_sag) {
                lower.stack_sag = stack_sag;
                lower.stack_height = stack_height;
            }
            if (--lower.waiting == 0) queue_.push_back(support.row);
        }
    }
}

/// In any direction, and as soon as the heavy body is within a tick of the light one.
void IslandLoads::find_crushed(const WorldState& world, const Connections& connections) {
    for (std::size_t index = 0; index < connections.contacts.size(); ++index) {
        const Edge& edge = connections.contact_edges[index];
        if (!edge.dynamic_b) continue;
        const bool a_is_light = bearers_[edge.row_a].mass < bearers_[edge.row_b].mass;
        Bearer& light = bearers_[a_is_light ? edge.row_a : edge.row_b];
        const float ratio = bearers_[a_is_light ? edge.row_b : edge.row_a].mass / light.mass;
        if (ratio <= std::max(light.demand.crushing_ratio, kLeastCrushingRatio)) continue;
        const Contact& contact = *connections.contacts[index];
        const Vec3 pushed = contact.patches.front().normal * (a_is_light ? -1.0f : 1.0f);
        if (is_held_back(world, world.bodies[a_is_light ? contact.body_a : contact.body_b], pushed))
            light.demand.crushing_ratio = ratio;
    }
}

/// Each body hangs from the nearest anchor, or else from the heaviest body that it is joined to.
void IslandLoads::weigh_chains(const WorldState& world, const Connections& connections, float sag) {
    queue_.clear();
    std::size_t next = 0;
    const auto reach = [&](std::uint32_t row, std::uint32_t parent) {
        Bearer& bearer = bearers_[row];
        if (std::exchange(bearer.reached, true)) return;
        bearer.parent = parent;
        bearer.anchored = parent == 0 || (parent != kNone && bearers_[parent].anchored);
        queue_.push_back(row);
    };
    const auto spread = [&] {
        for (; next < queue_.size(); ++next) {
            const std::uint32_t body = world.awake[queue_[next] - 1];
            for (const std::uint32_t joint : world.bodies[body].joints) {
                const RigidBody* other = world.find_body(world.joints[joint].other_body(body));
                if (other != nullptr && other->is_dynamic()) reach(Solver::row_of(*other), queue_[next]);
            }
        }
    };
    std::vector<std::uint32_t> roots;
    for (const Edge& edge : connections.joint_edges) {
        if (edge.dynamic_a && edge.dynamic_b) {
            roots.push_back(bearers_[edge.row_a].mass < bearers_[edge.row_b].mass ? edge.row_b : edge.row_a);
        } else {
            reach(edge.dynamic_a ? edge.row_a : edge.row_b, 0);
        }
    }
    spread();
    std::ranges::sort(roots, {}, [&](std::uint32_t row) { return std::pair{-bearers_[row].mass, row}; });
    for (const std::uint32_t root : roots) {
        reach(root, kNone);
        spread();
    }

    for (auto row = queue_.rbegin(); row != queue_.rend(); ++row) {
        Bearer& link = bearers_[*row];
        const float allowed =
            (link.anchored ? kMaxHangingGap : kMaxLooseGap) * world.bodies[world.awake[*row - 1]].size();
        const float ratio = link.carried / link.mass - 1;
        link.demand.strain = std::max({link.demand.strain, sag * ratio / allowed, ratio / kMaxLinkRatio});
        if (link.parent != kNone && link.parent != 0) bearers_[link.parent].carried += link.carried;
    }
}

}  // namespace physcore::dynamics
