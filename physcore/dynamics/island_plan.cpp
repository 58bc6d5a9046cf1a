#include "physcore/dynamics/island_plan.h"

#include "physcore/dynamics/soft_only.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/geometry/disjoint_sets.h"

#include <algorithm>
#include <cmath>

namespace physcore::dynamics {
namespace {

/// About a megabyte of batches, which still gives several threads enough to share.
constexpr std::uint32_t kGroupPatches = 2048;

constexpr int kMaxSubstepFactor = 8;
constexpr std::uint32_t kFewBodies = 8;

/// Stiffness goes with the square of the substeps. An island keeps what it has until it needs clearly less, since
/// every change lets it settle anew.
int substep_factor_for(float strain, int last_factor) {
    const auto factor_for = [](float value) {
        return static_cast<int>(
            std::ceil(std::sqrt(std::clamp<float>(value, 1, kMaxSubstepFactor * kMaxSubstepFactor))));
    };
    return std::clamp(last_factor, factor_for(strain), factor_for(2 * strain));
}

/// How many times stiffer the soft step would have to be for an island. A small one is cheap to solve directly, and so
/// is spared lesser faults too: a body that lands on one a few times lighter knocks it out sideways, and a column sways
/// for long before it sleeps. In a large one it matters only that nothing sinks in, and that nothing topples, which a
/// column does at a lean of about 0.5.
float strain_of(const IslandLoads::Demand& demand, std::uint32_t body_count) {
    return std::max({demand.strain, demand.crushing_ratio / (body_count <= kFewBodies ? 6.0f : 25.0f),
                     demand.lean / (body_count <= 64 ? 0.01f : 0.08f)});
}

std::uint32_t pushed_row(const Edge& edge) { return edge.dynamic_a ? edge.row_a : edge.row_b; }

}  // namespace

void keep_to_soft_step(World& world) { world.data().soft_only = true; }

Edge edge_between(const RigidBody* a, const RigidBody* b) {
    return {a != nullptr ? Solver::row_of(*a) : 0, b != nullptr ? Solver::row_of(*b) : 0,
            a != nullptr && a->is_dynamic(), b != nullptr && b->is_dynamic()};
}

void IslandPlan::make(WorldState& world) {
    find_connections(world);
    group_count_ = 0;
    group_of_row_.assign(world.awake.size() + 1, 0);
    lightly_loaded_.assign(world.awake.size() + 1, 1);
    if (patch_count_ > kGroupPatches || !connections_.joints.empty() ||
        std::ranges::any_of(connections_.contact_edges, &Edge::dynamic_b)) {
        choose_groups(world);
    } else {
        add_group(1);
    }
    fill_groups(world);
}

void IslandPlan::find_connections(WorldState& world) {
    connections_.contacts.clear();
    connections_.contact_edges.clear();
    patch_count_ = 0;
    for (const ActiveContact& active : world.active_contacts) {
        if (!active.has_patches) continue;
        Contact& contact = world.contacts[active.contact];
        const RigidBody& a = world.bodies[contact.body_a];
        if (!a.is_awake()) continue;
        connections_.contacts.push_back(&contact);
        connections_.contact_edges.push_back(edge_between(&a, &world.bodies[contact.body_b]));
        patch_count_ += contact.patches.size();
    }

    connections_.joints.clear();
    connections_.joint_edges.clear();
    for (const std::uint32_t body : world.awake) {
        if (!world.bodies[body].is_dynamic()) continue;
        for (const std::uint32_t index : world.bodies[body].joints) {
            const Joint& joint = world.joints[index];
            const Edge edge = edge_between(world.find_body(joint.body_a), world.find_body(joint.body_b));
            if (body != (edge.dynamic_a ? joint.body_a : joint.body_b)) continue;
            connections_.joint_edges.push_back(edge);
            connections_.joints.push_back(index);
        }
    }
}

std::uint32_t IslandPlan::add_group(int substep_factor) {
    if (group_count_ == groups_.size()) groups_.emplace_back();
    BodyGroup& group = groups_[group_count_];
    group.bodies.clear();
    group.contacts.clear();
    group.joints.clear();
    group.substep_factor = substep_factor;
    return static_cast<std::uint32_t>(group_count_++);
}

void IslandPlan::choose_groups(WorldState& world) {
    DisjointSets sets(world.awake.size() + 1);
    for (const std::vector<Edge>* edges : {&connections_.contact_edges, &connections_.joint_edges}) {
        for (const Edge& edge : *edges) {
            if (edge.dynamic_a && edge.dynamic_b) sets.join(edge.row_a, edge.row_b);
        }
    }
    const std::vector<std::uint32_t> names = std::move(sets).names();
    const auto body_at = [&](std::uint32_t row) -> RigidBody& { return world.bodies[world.awake[row - 1]]; };

    loads_.measure(world, connections_);
    islands_.assign(names.size(), {});
    for (std::size_t index = 0; index < connections_.contacts.size(); ++index) {
        islands_[names[connections_.contact_edges[index].row_a]].patch_count +=
            static_cast<std::uint32_t>(connections_.contacts[index]->patches.size());
    }
    for (const Edge& edge : connections_.joint_edges) islands_[names[pushed_row(edge)]].jointed = true;
    for (std::uint32_t row = 1; row < names.size(); ++row) {
        Island& island = islands_[names[row]];
        ++island.body_count;
        const IslandLoads::Demand& demand = loads_.demand(row);
        island.demand = {std::max(island.demand.strain, demand.strain),
                         std::max(island.demand.crushing_ratio, demand.crushing_ratio),
                         std::max(island.demand.lean, demand.lean)};
        island.last_factor = std::max<int>(island.last_factor, body_at(row).substep_factor);
    }

    std::uint32_t open_group = kNone;
    std::uint32_t open_patches = 0;
    for (std::uint32_t row = 1; row < names.size(); ++row) {
        Island& island = islands_[row];
        if (names[row] != row || !body_at(row).is_dynamic()) continue;
        const float strain = world.soft_only ? 0 : strain_of(island.demand, island.body_count);
        if (const int factor = substep_factor_for(strain, island.last_factor); factor > 1) {
            island.group = add_group(factor);
            continue;
        }
        if (open_group == kNone || open_patches >= kGroupPatches) {
            open_group = add_group(1);
            open_patches = 0;
        }
        island.group = open_group;
        open_patches += island.patch_count;
    }
    const std::uint32_t last = open_group != kNone && open_group + 1 == group_count_ ? open_group : add_group(1);
    for (std::uint32_t row = 1; row < names.size(); ++row) {
        const Island& island = islands_[names[row]];
        lightly_loaded_[row] = static_cast<std::uint8_t>(!island.jointed && island.body_count <= kFewBodies);
        group_of_row_[row] = body_at(row).is_dynamic() ? island.group : last;
        body_at(row).substep_factor = static_cast<std::uint8_t>(groups_[group_of_row_[row]].substep_factor);
    }
}

void IslandPlan::fill_groups(const WorldState& world) {
    for (std::uint32_t index = 0; index < world.awake.size(); ++index)
        groups_[group_of_row_[index + 1]].bodies.push_back(index);
    const std::span groups(groups_.data(), group_count_);
    for (BodyGroup& group : groups) group.own_count = group.bodies.size();

    const auto group_of = [&](const Edge& edge) -> BodyGroup& {
        const std::uint32_t group = group_of_row_[pushed_row(edge)];
        for (const std::uint32_t row : {edge.row_a, edge.row_b}) {
            if (row != 0 && group_of_row_[row] != group) groups[group].bodies.push_back(row - 1);
        }
        return groups[group];
    };
    for (std::size_t index = 0; index < connections_.contacts.size(); ++index)
        group_of(connections_.contact_edges[index]).contacts.push_back(connections_.contacts[index]);
    for (std::size_t index = 0; index < connections_.joints.size(); ++index)
        group_of(connections_.joint_edges[index]).joints.push_back(connections_.joints[index]);
    for (BodyGroup& group : groups) {
        const auto borrowed = group.bodies.begin() + static_cast<std::ptrdiff_t>(group.own_count);
        std::sort(borrowed, group.bodies.end());
        group.bodies.erase(std::unique(borrowed, group.bodies.end()), group.bodies.end());
    }
}

}  // namespace physcore::dynamics
