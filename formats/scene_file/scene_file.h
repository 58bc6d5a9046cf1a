#pragma once

#include "physcore/character/character.h"
#include "physcore/fracture/fracture_tree.h"
#include "physcore/vehicle/vehicle.h"
#include "physcore/world.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What a user's scene file holds, in the runtime's units. docs/simulate.md describes the file.
// Each `where` is a JSON path, such as "bodies[2]", for faults that show only when the scene runs.

namespace formats {

inline constexpr std::int64_t kMaxSceneTicks = 1'000'000;

/// Of bodies; and as many again of joints, of actions and of queries.
inline constexpr std::size_t kMaxSceneItems = 100'000;

/// Ticks times the sum of those four counts.
inline constexpr double kMaxSceneWork = 1e9;

/// Frames times the bodies and joints in each.
inline constexpr double kMaxSceneSamples = 1e6;

struct CookedAsset;

struct SceneFileBody {
    std::string name;
    std::string where;
    physcore::BodyDef def;

    /// Where the runtime's body lies in the frame that the file and the results speak of. It is zero but for an asset
    /// whose art is far from its origin.
    physcore::DVec3 origin;

    /// False leaves it out until an action adds it.
    bool present = true;

    /// Whether frames list it: it is not static, or an action names it.
    bool tracked = false;

    /// The bodies of its ragdoll that it passes through, though no joint joins them.
    std::vector<std::size_t> ignored;

    /// Set for a destructible, whose shape and mass properties it gives.
    std::optional<physcore::FractureTree> fracture;

    /// Set for a character, whose foot is at the frame's origin. `def` then only shows and places it.
    std::optional<physcore::CharacterDef> character;

    /// Set for a body that runs on wheels: its asset.
    std::shared_ptr<const CookedAsset> vehicle;
};

struct SceneFileJoint {
    std::string name;
    std::string where;

    /// In `SceneFile::bodies`. Unset is the world.
    std::optional<std::size_t> body_a;
    std::optional<std::size_t> body_b;

    /// Without its two handles.
    physcore::JointDef def;
    bool present = true;
};

/// A part that is unset stays as it is.
struct PoseChange {
    std::optional<physcore::DVec3> position;
    std::optional<physcore::DQuat> rotation;
};

namespace action {

struct Push {
    bool is_impulse = false;
    physcore::Vec3 linear;
    physcore::Vec3 angular;

    /// Unset is the centre of mass.
    std::optional<physcore::DVec3> point;
    bool point_is_local = false;
};

struct SetVelocity {
    std::optional<physcore::Vec3> linear;
    std::optional<physcore::Vec3> angular;
};

struct Teleport : PoseChange {};

/// Of a kinematic body, which arrives when the action ends, and stops.
struct Move : PoseChange {};

/// A blow to the fragment of a destructible that is nearest the point.
struct Strike {
    physcore::DVec3 point;
    float impulse = 0;
};

/// It holds until the next, or for `ticks`.
struct Drive {
    physcore::VehicleInput input;
    std::optional<std::int64_t> ticks;
};

struct Shatter {};
struct Wake {};
struct AddBody {};
struct RemoveBody {};

/// All but the pose and the velocities.
struct ChangeBody {
    physcore::BodyDef def;
};

struct AddJoint {};
struct RemoveJoint {};

struct ChangeJoint {
    physcore::JointKind kind;
};

struct SetGravity {
    physcore::Vec3 gravity;
};

/// Of a character.
struct Walk {
    physcore::Vec3 velocity;
};

struct Jump {};

using Any = std::variant<Push, SetVelocity, Teleport, Move, Wake, AddBody, RemoveBody, ChangeBody, AddJoint,
                         RemoveJoint, ChangeJoint, SetGravity, Strike, Shatter, Walk, Jump, Drive>;

}  // namespace action

/// Counted in ticks done. It holds `first` and not `end`, which may lie past the scene's last tick.
struct TickRange {
    std::int64_t first = 0;
    std::int64_t end = 1;

    [[nodiscard]] bool contains(std::int64_t tick) const { return first <= tick && tick < end; }
};

struct SceneAction {
    std::string where;
    TickRange ticks;

    /// The index of its body or joint.
    std::size_t target = 0;
    action::Any what;
};

enum class QueryType : std::uint8_t { kRay, kSweep, kOverlap, kInside };
enum class QueryHits : std::uint8_t { kClosest, kAny, kAll };

struct SceneQuery {
    std::string name;
    std::string where;
    TickRange ticks;
    QueryType type = QueryType::kRay;
    QueryHits hits = QueryHits::kClosest;

    /// Of a sweep or an overlap.
    physcore::Shape shape;

    /// `start` also holds a ray's origin, an overlap's pose, and the point of `kInside`. The filter has no handle.
    physcore::SweepQuery cast;

    /// The body that `kInside` asks about, and that the others ignore.
    std::optional<std::size_t> body;
};

/// See scene_cloth.h.
struct SceneFileCloth;

struct SceneFile {
    /// As messages name the file.
    std::string path;

    physcore::WorldDef world;
    std::int64_t ticks = 0;

    /// Frames a second in the results; 0 for none.
    double fps = 0;

    /// Whether the results have a contact in each tick that it lasts, or only as it begins and ends.
    bool persisting_contacts = false;

    std::vector<SceneFileBody> bodies;
    std::vector<SceneFileJoint> joints;

    /// By first tick, then as written.
    std::vector<SceneAction> actions;
    std::vector<SceneQuery> queries;

    std::vector<std::shared_ptr<const SceneFileCloth>> cloths;
};

/// Also loads the assets that it names. An error gives the file, the JSON path and the cause.
[[nodiscard]] physcore::Result<SceneFile> read_scene_file(const std::filesystem::path& path);

}  // namespace formats
