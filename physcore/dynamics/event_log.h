#pragma once

#include "physcore/dynamics/contact.h"
#include "physcore/events.h"

#include <vector>

namespace physcore::dynamics {

struct WorldState;

/// Gathers the next tick's events while those of the last stay readable.
class EventLog {
public:
    /// After solving: notes what has become of the contact.
    void record(const WorldState& world, Contact& contact);

    /// Notes that the contact is about to go.
    void record_end(const WorldState& world, const Contact& contact);

    void record(const JointBreakEvent& event) { next_.broken_joints.push_back(event); }

    /// Ends the tick.
    void publish();

    [[nodiscard]] Events events() const { return {last_.contacts, last_.triggers, last_.broken_joints}; }

private:
    struct Page {
        std::vector<ContactEvent> contacts;
        std::vector<TriggerEvent> triggers;
        std::vector<JointBreakEvent> broken_joints;

        /// Of all contact events, and how many each has.
        std::vector<ContactEventPoint> points;
        std::vector<std::size_t> point_counts;
    };

    void add(const WorldState& world, const Contact& contact, Phase phase, std::size_t point_count);
    void add_points(const WorldState& world, const Contact& contact);

    Page next_;
    Page last_;
};

}  // namespace physcore::dynamics
