#pragma once

#include "physcore/dynamics/colouring.h"
#include "physcore/dynamics/contact.h"
#include "physcore/dynamics/island_loads.h"
#include "physcore/dynamics/rigid_body.h"

#include <cstdint>
#include <span>
#include <vector>

namespace physcore::dynamics {

/// Either body is null for the world.
[[nodiscard]] Edge edge_between(const RigidBody* a, const RigidBody* b);

/// Whole islands, which are solved together and apart from all others.
struct BodyGroup {
    /// Places in `WorldState::awake`. The first `own_count` are its own, and the rest are kinematic ones that they
    /// touch.
    std::vector<std::uint32_t> bodies;
    std::size_t own_count = 0;

    std::vector<Contact*> contacts;
    std::vector<std::uint32_t> joints;

    /// How many times the world's substeps the soft step needs to hold it. Above 1, the group is a single island.
    int substep_factor = 1;

    [[nodiscard]] std::span<const std::uint32_t> own_bodies() const { return std::span(bodies).first(own_count); }
};

/// Sorts what is awake into groups. An island that the soft step cannot hold gets one to itself. The others fill groups
/// that are small enough to stay in the cache through all their substeps.
class IslandPlan {
public:
    void make(WorldState& world);

    /// The last owns all kinematic bodies, so that they move only when the others are done with them.
    [[nodiscard]] std::span<const BodyGroup> groups() const { return std::span(groups_).first(group_count_); }

    /// Whether the island of one of the solver's rows has few bodies and no joint.
    [[nodiscard]] bool is_lightly_loaded(std::uint32_t row) const { return lightly_loaded_[row] != 0; }

    /// All that join awake bodies.
    [[nodiscard]] const Connections& connections() const { return connections_; }

private:
    struct Island {
        std::uint32_t body_count = 0;
        std::uint32_t patch_count = 0;
        std::uint32_t group = kNone;
        IslandLoads::Demand demand;
        int last_factor = 1;
        bool jointed = false;
    };

    void find_connections(WorldState& world);
    std::uint32_t add_group(int substep_factor);
    void choose_groups(WorldState& world);
    void fill_groups(const WorldState& world);

    Connections connections_;
    std::size_t patch_count_ = 0;
    IslandLoads loads_;

    /// All for each of the solver's rows. An island is kept at its lowest row.
    std::vector<Island> islands_;
    std::vector<std::uint32_t> group_of_row_;
    std::vector<std::uint8_t> lightly_loaded_;

    std::vector<BodyGroup> groups_;
    std::size_t group_count_ = 0;
};

}  // namespace physcore::dynamics
