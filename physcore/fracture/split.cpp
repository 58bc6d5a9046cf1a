#include "physcore/dynamics/world_state.h"
#include "physcore/fracture/system_state.h"

#include <algorithm>

namespace physcore::fracture {
namespace {

std::function<float(Vec3)> make_cap(const std::shared_ptr<Damage>& damage, std::shared_ptr<const Cluster> cluster) {
    if (cluster->bonds.empty()) return {};
    return [watched = std::weak_ptr(damage), cluster = std::move(cluster)](Vec3 point) {
        const std::shared_ptr<const Damage> now = watched.lock();
        return now ? now->impulse_to_free(now->tree->nearest_leaf(cluster->cover, point))
                   : std::numeric_limits<float>::infinity();
    };
}

/// Each point of the parent keeps its velocity, which conserves momentum, angular momentum and energy.
BodyDef fragment_def(BodyDef def, Vec3 parent_center, const Cluster& cluster, Shape shape) {
    const DVec3 arm = rotate(def.pose.rotation, to_double(cluster.mass.center - parent_center));
    def.shape = std::move(shape);
    def.mass = cluster.mass;
    if (!cluster.anchored) def.motion = Motion::kDynamic;
    if (cluster.anchored && def.motion == Motion::kDynamic) def.motion = Motion::kStatic;
    if (def.motion == Motion::kDynamic) def.linear_velocity += cross(def.angular_velocity, to_float(arm));
    if (def.motion == Motion::kStatic) def.linear_velocity = def.angular_velocity = {};
    return def;
}

/// A joint goes with the leaf nearest to it. All fragments have one frame, so the joint's own stays as it is.
void hand_on_joints(World& world, BodyId parent, const BreakableObject& object, const Cluster& whole) {
    dynamics::WorldState& data = world.data();
    std::erase_if(data.bodies[parent.index].joints, [&](std::uint32_t index) {
        dynamics::Joint& joint = data.joints[index];
        const bool is_a = joint.body_a == parent.index;
        const Vec3 anchor = to_float((is_a ? joint.frame_a : joint.frame_b).position);
        const BodyId heir = object.bodies[object.damage->tree->nearest_leaf(whole.cover, anchor)];
        joint.lock_impulses = {};
        joint.bounded_impulses = {};
        if (heir == parent) return false;
        (is_a ? joint.body_a : joint.body_b) = heir.index;
        data.bodies[heir.index].joints.push_back(index);
        return true;
    });
}

}  // namespace

Result<std::vector<BodyId>> embody(SystemState& state, World& world, DestructibleId id, std::vector<Cluster> clusters,
                                   const BodyDef& parent, Vec3 center, BodyId heir) {
    BreakableObject& object = state.objects[id.index];
    std::vector<BodyId> bodies;
    for (Cluster& found : clusters) {
        const auto cluster = std::make_shared<const Cluster>(std::move(found));
        const Result<BodyId> body = cluster_shape(*object.damage->tree, *cluster).and_then([&](const Shape& shape) {
            BodyDef def = fragment_def(parent, center, *cluster, shape);
            def.impulse_cap = make_cap(object.damage, cluster);
            // With no anchors at all, it is the user who holds it, until it first breaks.
            if (!heir && clusters.size() == 1 && !cluster->anchored) {
                def.motion = parent.motion;
                def.linear_velocity = parent.linear_velocity;
            }
            return heir && bodies.empty() ? world.redefine(heir, def).map([&] { return heir; }) : world.add_body(def);
        });
        if (!body) return fail(body.error());
        bodies.push_back(*body);
        state.fragments[*body] = {id, cluster};
        for (const std::uint32_t leaf : cluster->leaves) object.bodies[leaf] = *body;
    }
    return bodies;
}

Result<> split_fragment(SystemState& state, World& world, BodyId body, Vec3 point, float impulse) {
    LiveFragment& fragment = state.fragments.at(body);
    const DestructibleId id = fragment.object;
    const std::shared_ptr<const Cluster> whole = fragment.cluster;
    std::vector<Cluster> clusters = find_clusters(state.damage_of(fragment), whole->leaves);
    fragment.changed = true;
    if (clusters.size() == 1 && clusters[0].anchored == whole->anchored) return world.wake(body);

    Result<BodyDef> parent = world.definition(body);
    if (!parent) return fail(parent.error());
    parent->awake = true;
    const Vec3 center = parent->motion == Motion::kDynamic ? parent->mass->center : Vec3{};
    return embody(state, world, id, std::move(clusters), *parent, center, body).map([&](std::vector<BodyId> bodies) {
        hand_on_joints(world, body, state.objects[id.index], *whole);
        state.breaks.push_back({id, std::move(bodies), parent->pose * to_double(point), impulse});
    });
}

}  // namespace physcore::fracture
