#include "physcore/dynamics/checks.h"
#include "physcore/fracture/system_state.h"

#include <algorithm>

namespace physcore {

using namespace fracture;

namespace {

/// A load is steady, and no blow, once it has changed by less than this share in each of this many ticks.
constexpr float kSteadyChange = 0.1f;
constexpr int kSteadyTicks = 3;

/// A steady load may wander, so its strains are found again this often.
constexpr int kRecheckTicks = 30;

/// Of the overloaded bonds only the worst break at once, since that often relieves the others.
constexpr float kShareOfWorst = 0.7f;

/// Takes note of this tick's loads, and tells whether it is time to find their strains.
bool needs_strains(LiveFragment& fragment) {
    float load = 0;
    for (const PointLoad& each : fragment.loads) load += length(each.force);
    const bool steady = load > 0 && std::abs(load - fragment.last_load) <= kSteadyChange * load;
    fragment.steady_ticks = steady ? fragment.steady_ticks + 1 : 0;
    fragment.last_load = load;
    if (fragment.steady_ticks < kSteadyTicks) {
        fragment.loads.clear();
        return fragment.changed && fragment.cluster->anchored;
    }
    if (!fragment.changed && load <= (1 + kSteadyChange) * fragment.solved_load &&
        fragment.steady_ticks % kRecheckTicks != 0) {
        return false;
    }
    fragment.solved_load = load;
    return true;
}

Result<> bear_loads(SystemState& state, World& world, BodyId body, LiveFragment& fragment) {
    BreakableObject& object = state.objects[fragment.object.index];
    Damage& damage = *object.damage;
    const std::vector<std::uint32_t>& bonds = fragment.cluster->bonds;
    const dynamics::RigidBody& live = world.data().bodies[body.index];
    fragment.changed = false;
    // What the user holds still has no known support.
    if (!live.is_dynamic() && !fragment.cluster->anchored) return {};

    const Vec3 gravity = unrotate(to_float(live.pose.rotation), world.definition().gravity * live.def.gravity_scale);
    const std::vector<float> strains = find_strains(damage, *fragment.cluster, gravity, fragment.loads);
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(strains) - strains.begin());
    for (std::size_t place = 0; place < bonds.size(); ++place) {
        object.peak_strains[bonds[place]] = std::max(object.peak_strains[bonds[place]], strains[place]);
        if (strains[place] > std::max(1.0f, kShareOfWorst * strains[worst])) damage.broken[bonds[place]] = true;
    }
    if (!(strains[worst] > 1)) return {};
    return split_fragment(state, world, body, damage.tree->bonds[bonds[worst]].center, 0);
}

Result<> take_blows(SystemState& state, World& world, BodyId body, std::vector<Blow> blows) {
    const LiveFragment& fragment = state.fragments.at(body);
    for (const Blow& blow : blows) break_by_blow(state.damage_of(fragment), *fragment.cluster, blow);
    const Blow hardest = std::ranges::max(blows, {}, &Blow::impulse);
    return split_fragment(state, world, body, hardest.point, hardest.impulse);
}

void forget_removed_bodies(SystemState& state, const World& world) {
    std::erase_if(state.fragments, [&](const auto& entry) {
        const auto& [body, fragment] = entry;
        if (world.contains(body)) return false;
        for (const std::uint32_t leaf : fragment.cluster->leaves)
            state.objects[fragment.object.index].bodies[leaf] = {};
        return true;
    });
}

Result<> check_object(const SystemState& state, const World& world, DestructibleId object) {
    if (!state.objects.contains(object)) return fail("the destructible has been removed, or was never added");
    return dynamics::check_idle(world.data());
}

}  // namespace

struct FractureSystem::State : SystemState {};

FractureSystem::FractureSystem() : state_(std::make_unique<State>()) {}
FractureSystem::FractureSystem(FractureSystem&&) noexcept = default;
FractureSystem& FractureSystem::operator=(FractureSystem&&) noexcept = default;
FractureSystem::~FractureSystem() = default;

Result<DestructibleId> FractureSystem::add(World& world, const FractureTree& tree, const BodyDef& body) {
    const MassProperties& whole = tree.pieces()[0].mass;
    const auto damage = std::make_shared<Damage>(Damage{tree.data(), std::vector<bool>(tree.bonds().size()),
                                                        body.mass ? body.mass->mass / whole.mass : 1,
                                                        std::max(kBlowSeconds, 1 / world.definition().hertz)});
    // Its lightest leaf must make a body too, or it would fail only when it breaks.
    for (const std::uint32_t leaf : tree.leaves()) {
        MassProperties mass = tree.pieces()[leaf].mass;
        mass.mass *= damage->mass_scale;
        mass.inertia = mass.inertia * damage->mass_scale;
        if (Result<> sound = dynamics::check_mass(mass); !sound) return fail("for a piece, " + sound.error().message);
    }
    const DestructibleId id = state_->objects.id(state_->objects.add(
        {damage, std::vector<BodyId>(tree.pieces().size()), std::vector<float>(tree.bonds().size())}));
    const Vec3 center = body.motion == Motion::kDynamic ? whole.center : Vec3{};
    const auto added = embody(*state_, world, id, find_clusters(*damage, tree.leaves()), body, center, {});
    if (added) return id;
    for (const Fragment& fragment : fragments(id)) {
        world.remove_body(fragment.body);
        state_->fragments.erase(fragment.body);
    }
    state_->objects.remove(id.index);
    return fail(added.error());
}

Result<> FractureSystem::remove(World& world, DestructibleId object) {
    return check_object(*state_, world, object).map([&] {
        for (const Fragment& fragment : fragments(object)) {
            if (world.contains(fragment.body)) world.remove_body(fragment.body);
            state_->fragments.erase(fragment.body);
        }
        state_->objects.remove(object.index);
    });
}

Result<> FractureSystem::update(World& world) {
    if (Result<> idle = dynamics::check_idle(world.data()); !idle) return idle;
    state_->breaks.clear();
    forget_removed_bodies(*state_, world);
    for (auto& [body, fragment] : state_->fragments) fragment.loads.clear();
    read_contacts(*state_, world);

    // Listed first, since breaking adds to the map.
    std::vector<BodyId> due;
    for (auto& [body, fragment] : state_->fragments) {
        if (!fragment.cluster->bonds.empty() && (!fragment.blows.empty() || needs_strains(fragment)))
            due.push_back(body);
    }
    for (const BodyId body : due) {
        LiveFragment& fragment = state_->fragments.at(body);
        Result<> done = fragment.blows.empty() ? bear_loads(*state_, world, body, fragment)
                                               : take_blows(*state_, world, body, std::exchange(fragment.blows, {}));
        if (!done) return done;
    }
    return {};
}

Result<> FractureSystem::strike(World& world, BodyId fragment, DVec3 point, float impulse) {
    Result<> sound =
        dynamics::all_of({dynamics::check_changeable(world.data(), fragment), dynamics::check_point("the point", point),
                          dynamics::check_range("the impulse", impulse, 0, 1e30)});
    if (!sound) return sound;
    const auto found = state_->fragments.find(fragment);
    if (found == state_->fragments.end()) return fail("the body is no part of a destructible");
    const Damage& damage = state_->damage_of(found->second);
    const Vec3 local = to_float(inverse(world.state(fragment)->pose) * point);
    const std::uint32_t leaf = damage.tree->nearest_leaf(found->second.cluster->cover, local);
    if (impulse < damage.impulse_to_free(leaf)) return {};
    return take_blows(*state_, world, fragment, {{local, impulse, leaf}});
}

Result<> FractureSystem::shatter(World& world, DestructibleId object) {
    if (Result<> sound = check_object(*state_, world, object); !sound) return sound;
    forget_removed_bodies(*state_, world);
    std::vector<bool>& broken = state_->objects[object.index].damage->broken;
    broken.assign(broken.size(), true);
    for (const Fragment& fragment : fragments(object)) {
        const Vec3 center = state_->fragments.at(fragment.body).cluster->mass.center;
        if (Result<> done = split_fragment(*state_, world, fragment.body, center, 0); !done) return done;
    }
    return {};
}

std::span<const BreakEvent> FractureSystem::breaks() const { return state_->breaks; }

std::vector<Fragment> FractureSystem::fragments(DestructibleId object) const {
    std::vector<Fragment> found;
    if (!state_->objects.contains(object)) return found;
    const BreakableObject& own = state_->objects[object.index];
    for (const std::uint32_t leaf : own.damage->tree->leaves) {
        const auto entry = state_->fragments.find(own.bodies[leaf]);
        if (entry != state_->fragments.end() && entry->second.cluster->leaves.front() == leaf)
            found.push_back({entry->first, entry->second.cluster->cover});
    }
    return found;
}

BodyId FractureSystem::body_of(DestructibleId object, std::uint32_t leaf) const {
    if (!state_->objects.contains(object)) return {};
    const std::vector<BodyId>& bodies = state_->objects[object.index].bodies;
    return leaf < bodies.size() ? bodies[leaf] : BodyId{};
}

DestructibleId FractureSystem::object_of(BodyId body) const {
    const auto found = state_->fragments.find(body);
    return found != state_->fragments.end() ? found->second.object : DestructibleId{};
}

std::span<const float> FractureSystem::peak_strains(DestructibleId object) const {
    if (!state_->objects.contains(object)) return {};
    return state_->objects[object.index].peak_strains;
}

}  // namespace physcore
