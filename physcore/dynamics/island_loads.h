#pragma once

#include "physcore/dynamics/colouring.h"
#include "physcore/dynamics/contact.h"

#include <cstdint>
#include <vector>

namespace physcore::dynamics {

struct WorldState;

/// The contacts that have patches and the joints, of awake bodies, each with its edge between the solver's rows.
struct Connections {
    std::vector<Contact*> contacts;
    std::vector<Edge> contact_edges;
    std::vector<std::uint32_t> joints;
    std::vector<Edge> joint_edges;
};

/// Foresees where the soft step would give way. It is as stiff as a body's own mass, so it sags by the weight that the
/// body carries over its own. That weight is worked out from how the bodies lie, and not from the last impulses, so the
/// answer is there in the first tick and does not flicker with each blow.
class IslandLoads {
public:
    void measure(const WorldState& world, const Connections& connections);

    /// What is asked of the soft step at one body.
    struct Demand {
        /// How many times stiffer it would have to be. Up to 1, it will do.
        float strain = 0;

        /// How many times heavier a body is that presses this one against something else. 0 unless it is several times.
        float crushing_ratio = 0;

        /// Of the column that stands on it: its sag times its height, over the square of its width.
        float lean = 0;
    };

    /// At one of the solver's rows.
    [[nodiscard]] const Demand& demand(std::uint32_t row) const { return bearers_[row].demand; }

private:
    struct Bearer {
        /// kg: its own, and with all that it carries.
        float mass = 0;
        float carried = 0;

        /// Along gravity: where its centre is, and its extent. Across it: its least extent.
        double height = 0;
        float thickness = 0;
        float width = 0;

        /// Of the bodies that lie flat on each other, from it upward: how tall they are, and how far they sag.
        float stack_height = 0;
        float stack_sag = 0;

        Demand demand;

        /// The list of what it rests on, in `supports_`; and how many rest on it and have not yet been weighed.
        std::uint32_t first_support = kNone;
        std::uint32_t support_count = 0;
        std::uint32_t waiting = 0;

        /// The body nearer the root of its tree of joints: 0 for the world, `kNone` for a root.
        std::uint32_t parent = kNone;
        bool anchored = false;
        bool reached = false;
    };

    struct Support {
        /// 0 for anything that cannot be pushed.
        std::uint32_t row = 0;
        std::uint32_t next = kNone;
        bool flat = false;
    };

    void find_supports(const Connections& connections, Vec3 up);
    void weigh_stacks(float sag);
    void find_crushed(const WorldState& world, const Connections& connections);
    void weigh_chains(const WorldState& world, const Connections& connections, float sag);

    std::vector<Bearer> bearers_;
    std::vector<Support> supports_;
    std::vector<std::uint32_t> queue_;
};

}  // namespace physcore::dynamics
