#pragma once

#include "physcore/dynamics/slots.h"
#include "physcore/fracture/blow.h"
#include "physcore/fracture/fracture_system.h"
#include "physcore/fracture/strain.h"

#include <map>

namespace physcore::fracture {

struct BreakableObject {
    /// Its fragments' caps watch it, and lapse when it goes.
    std::shared_ptr<Damage> damage;

    /// For each piece that is a leaf, its body.
    std::vector<BodyId> bodies;

    /// For each bond.
    std::vector<float> peak_strains;
};

struct LiveFragment {
    DestructibleId object;
    std::shared_ptr<const Cluster> cluster;

    /// Of this tick.
    std::vector<Blow> blows;
    std::vector<PointLoad> loads;

    /// The sum of the loads' sizes in the last tick, and when the strains were last found. Newtons.
    float last_load = 0;
    float solved_load = 0;
    int steady_ticks = 0;

    /// Whether its bonds have changed since the strains were last found.
    bool changed = true;
};

struct SystemState {
    dynamics::Slots<BreakableObject, DestructibleId> objects;
    std::map<BodyId, LiveFragment> fragments;
    std::vector<BreakEvent> breaks;

    [[nodiscard]] Damage& damage_of(const LiveFragment& fragment) { return *objects[fragment.object.index].damage; }
};

/// Gives each cluster a body that is like `parent` and moves as that part of it did. The first takes over `heir` if
/// that names a body, whose centre of mass is `center` in the object's frame. Returns the bodies.
Result<std::vector<BodyId>> embody(SystemState& state, World& world, DestructibleId object,
                                   std::vector<Cluster> clusters, const BodyDef& parent, Vec3 center, BodyId heir);

/// Replaces a fragment whose bonds have broken by what still holds together, and reports that if it has come apart.
/// `point` is in the object's frame.
Result<> split_fragment(SystemState& state, World& world, BodyId body, Vec3 point, float impulse);

/// Gives each fragment the blows and the loads of the world's last tick.
void read_contacts(SystemState& state, const World& world);

}  // namespace physcore::fracture
