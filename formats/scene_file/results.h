#pragma once

#include "formats/scene_file/scene_file.h"
#include "physcore/fracture/fracture_system.h"

#include <array>
#include <span>

namespace formats {

/// The bodies and joints of a scene at one time. Each index is into the scene's list.
struct SceneState {
    struct Wheel {
        std::size_t index = 0;

        /// Of its centre, in the world.
        physcore::DTransform pose;
        physcore::WheelState state;
    };
    struct Driving {
        float speed = 0;
        float engine_speed = 0;
        int gear = 0;
        std::vector<Wheel> wheels;
    };
    struct Body {
        std::size_t index = 0;

        /// Its pose is that of the frame which the file speaks of.
        physcore::BodyState state;

        /// Of a fragment of a destructible: its leaves, and whether it is not the one that keeps the name.
        std::vector<std::uint32_t> pieces;
        bool broken_off = false;

        /// Of a character.
        std::optional<physcore::Footing> footing;

        std::optional<Driving> vehicle;
    };
    struct Joint {
        std::size_t index = 0;
        physcore::JointState state;
    };

    struct Cloth {
        std::string name;
        double max_stretch = 0;
        std::vector<physcore::DVec3> positions;

        /// Only in the last state.
        std::vector<physcore::Vec3> velocities;
        std::vector<std::size_t> ignored_bodies;
    };

    std::vector<Body> bodies;
    std::vector<Joint> joints;
    std::vector<Cloth> cloths;
};

struct SceneHit {
    std::size_t body = 0;
    physcore::QueryHit hit;
};

/// Builds the text of simulation.json as a scene runs.
class SceneResults {
public:
    /// The scene must outlive it.
    explicit SceneResults(const SceneFile& scene) : scene_(scene) {}

    void add_frame(double time, const SceneState& state);
    void add_contact(std::int64_t tick, std::array<std::size_t, 2> bodies, const physcore::ContactEvent& event);
    void add_trigger(std::int64_t tick, physcore::Phase phase, std::size_t trigger, std::size_t visitor);
    void add_break(std::int64_t tick, std::size_t joint, const physcore::JointBreakEvent& event);
    void add_fracture(std::int64_t tick, std::size_t body, const physcore::BreakEvent& event);
    void add_hits(std::int64_t tick, const SceneQuery& query, std::span<const SceneHit> hits);
    void add_inside(std::int64_t tick, const SceneQuery& query, bool inside);

    [[nodiscard]] std::size_t event_count() const { return events_.count; }
    [[nodiscard]] std::size_t answer_count() const { return answers_.count; }
    [[nodiscard]] std::size_t byte_count() const {
        return frames_.text.size() + events_.text.size() + answers_.text.size();
    }

    [[nodiscard]] std::string finish(const SceneState& last, std::uint64_t state_hash) const;

private:
    /// The items of a JSON list, one to a line.
    struct List {
        std::string text;
        std::size_t count = 0;

        void add(const std::string& item);
        void write(const char* key, std::string& out) const;
    };

    const SceneFile& scene_;
    List frames_;
    List events_;
    List answers_;
};

}  // namespace formats
