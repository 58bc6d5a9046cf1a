#pragma once

#include "formats/settings/bone_rule.h"
#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace formats {

/// Physical values for the art's materials whose names match a glob.
struct MaterialRule {
    std::string glob;
    std::optional<double> density;
    std::optional<double> friction;
    std::optional<double> restitution;
};

/// A studio's own word, and the kind or the known word that it stands for.
struct WordRule {
    std::string word;
    std::string meaning;
};

/// A ladder or a teleport, between two foot positions.
struct LinkSetting {
    physcore::DVec3 from;
    physcore::DVec3 to;
    bool two_way = true;
};

// The choices of the settings that take one word, in the order in which table.cpp lists those words.

enum class Split : std::uint8_t { kNone, kNodes };
enum class Role : std::uint8_t { kAuto, kSolid, kVisual, kCollider, kKill };
enum class ImportUp : std::uint8_t { kY, kZ, kX };
enum class BodyMotion : std::uint8_t { kAuto, kDynamic, kKinematic, kStatic };
enum class MassModel : std::uint8_t { kAuto, kSolid, kShell };
enum class CollisionMode : std::uint8_t {
    kAuto,
    kPrimitives,
    kHull,
    kDecompose,
    kMesh,
    kBox,
    kSphere,
    kCapsule,
    kRamp,
    kNone
};
enum class CollisionDetail : std::uint8_t { kGame, kFine };
enum class Midphase : std::uint8_t { kBvh, kBsp };
enum class FracturePattern : std::uint8_t { kAuto, kBalanced, kVoronoi, kSplinters, kRadial, kShards, kBoards };
enum class RagdollType : std::uint8_t { kAuto, kHumanoid, kCreature };
enum class VehicleForward : std::uint8_t { kAuto, kPlusZ, kMinusZ, kPlusX, kMinusX };
enum class WheelCast : std::uint8_t { kSweep, kRay };
enum class Drive : std::uint8_t { kAuto, kAll, kFront, kRear };
enum class ClothPreset : std::uint8_t { kSilk, kCotton, kDenim, kLeather };
enum class ClothProxy : std::uint8_t { kAuto, kAlways, kNever };
enum class ClothPins : std::uint8_t { kAuto, kTop, kColors, kSkin, kBones, kRegion, kNone };
enum class PinChannel : std::uint8_t { kRed, kGreen, kBlue, kAlpha };

// A struct for each part of a key: `mass.density` is `Settings::mass.density`. The values here are the defaults, and
// the table in table.cpp gives each setting its range, unit and meaning.

struct RecogniseSettings {
    std::vector<std::string> kinds;
    std::vector<WordRule> words;
};

struct ImportSettings {
    double scale = 1;
    ImportUp up = ImportUp::kY;
    std::string side_file_root;
};

struct BodySettings {
    BodyMotion motion = BodyMotion::kAuto;
    std::string layer = "default";
    std::optional<bool> continuous;
};

struct MaterialSettings {
    double friction = 0.6;
    double restitution = 0.1;
};

struct MassSettings {
    double density = 500;
    std::optional<double> kg;
    std::optional<physcore::DVec3> center;
    MassModel model = MassModel::kAuto;
    std::optional<double> thickness_m;
};

struct CollisionSettings {
    CollisionMode mode = CollisionMode::kAuto;
    CollisionDetail detail = CollisionDetail::kGame;
    double tolerance = 0.015;
    std::optional<double> tolerance_m;
    int max_hulls = 64;
    int max_vertices = 32;
    Midphase midphase = Midphase::kBvh;
    bool keep_mesh = true;
};

struct ControllerSettings {
    double radius = 0.3;
    double height = 1.8;
    double step = 0.35;
    double slope = 45;
    double jump = 1;
};

struct LevelSettings {
    std::optional<physcore::DVec3> spawn;
    std::vector<physcore::DVec3> goals;
    std::vector<LinkSetting> links;
    double simplify_m = 0;
    std::optional<double> kill_y;
    double run_speed = 4;
    double max_fall_m = 30;
    int max_findings = 50;
};

struct FractureSettings {
    std::vector<int> levels{4, 4};
    FracturePattern pattern = FracturePattern::kAuto;
    int seed = 0;
    std::optional<physcore::DVec3> grain;
    std::optional<physcore::DVec3> center;
    double roughness = 0.05;
    int max_triangles = 100'000;
    int max_hulls = 8;
    std::string interior_material = "interior";
    double uv_scale = 1;
    std::vector<std::string> anchors;
    std::vector<std::string> unbreakable;
    double break_speed = 3;
    std::optional<double> strength;
};

struct RagdollSettings {
    RagdollType type = RagdollType::kAuto;
    std::optional<physcore::DVec3> forward;
    int max_bodies = 32;
    double density = 1000;
    double max_mass_ratio = 2;
    double joint_friction = 0.06;
    double drag = 0.05;
    std::vector<BoneRule> bones;
};

struct VehicleTargetSettings {
    std::optional<double> zero_to_100_s;
    std::optional<double> top_speed_kmh;
    std::optional<double> braking_100_m;
    std::optional<double> lateral_g;
};

struct VehicleRouteSettings {
    std::string level;
    std::vector<physcore::DVec3> waypoints;
    double speed_kmh = 40;
};

struct VehicleSettings {
    VehicleForward forward = VehicleForward::kAuto;
    std::vector<std::string> wheels;
    std::vector<std::string> not_wheels;
    std::vector<physcore::DVec3> wheel_positions;
    std::optional<physcore::DVec3> hitch;
    std::optional<double> wheel_radius_m;
    std::optional<double> wheel_width_m;
    std::optional<double> wheel_mass_kg;
    double tire_friction = 1;
    std::optional<double> toe;
    std::vector<std::array<double, 2>> slip_long;
    std::vector<std::array<double, 2>> slip_lat;
    std::vector<double> cornering;
    double rolling_resistance = 0.012;
    WheelCast cast = WheelCast::kSweep;
    std::optional<double> ride_hz;
    double damping_ratio = 0.45;
    std::optional<double> bump_m;
    std::optional<double> droop_m;
    std::vector<double> anti_roll;
    double force_height = 0;
    std::vector<double> steer;
    double ackermann = 1;
    Drive drive = Drive::kAuto;
    std::vector<double> torque_split;
    std::optional<double> power_kw;
    std::vector<std::array<double, 2>> torque_curve;
    std::optional<double> idle_rpm;
    std::optional<double> max_rpm;
    std::optional<double> engine_inertia;
    double engine_braking = 0.12;
    std::optional<double> clutch_strength;
    std::vector<double> gears;
    std::optional<double> reverse_gear;
    std::optional<double> final_drive;
    double shift_s = 0.25;
    std::optional<double> shift_up_rpm;
    std::optional<double> shift_down_rpm;
    std::optional<double> brake_torque;
    std::vector<double> brake_split;
    std::optional<double> handbrake_torque;
    bool anti_lock = true;
    bool traction_control = true;
    std::optional<double> drag_area_m2;
    std::optional<bool> balance;
    double max_lean = 50;
    double test_slope = 15;
    VehicleTargetSettings target;
    VehicleRouteSettings route;
};

struct ClothSettings {
    std::vector<std::string> parts;
    bool detect = true;
    std::vector<std::string> rigid;
    ClothPreset preset = ClothPreset::kCotton;
    double density = 0.2;
    std::optional<double> stretch;
    std::optional<double> shear;
    std::optional<double> bend;
    double damping = 0.001;
    double drag = 2;
    double margin_m = 0.005;
    bool tethers = true;
    bool self_collision = true;
    std::optional<double> substep_hz;
    ClothProxy proxy = ClothProxy::kAuto;
    int max_particles = 5000;
    ClothPins pins = ClothPins::kAuto;
    PinChannel pin_channel = PinChannel::kRed;
    std::vector<std::string> pin_bones;
    std::vector<physcore::DVec3> pin_region;
    std::optional<double> fade_m;
    double wind_speed = 6;
    std::vector<std::string> clips;
};

struct SimSettings {
    double hz = 60;
    double throw_speed = 20;
};

struct ValidateSettings {
    std::vector<std::string> engines;
};

struct ExportSettings {
    std::vector<std::string> targets{"gltf"};
};

struct LimitsSettings {
    double import_s = 60;
    double asset_s = 600;
    int memory_mb = 8192;
};

/// The settings in effect for one asset or node. Get them from `resolve_settings`.
struct Settings {
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    std::string kind = "auto";
    RecogniseSettings recognise;
    Split split = Split::kNone;
    Role role = Role::kAuto;
    ImportSettings import;
    std::vector<std::string> clips;
    BodySettings body;
    MaterialSettings material;
    std::vector<MaterialRule> materials;
    MassSettings mass;
    CollisionSettings collision;
    ControllerSettings controller;
    LevelSettings level;
    FractureSettings fracture;
    RagdollSettings ragdoll;
    VehicleSettings vehicle;
    ClothSettings cloth;
    SimSettings sim;
    ValidateSettings validate;
    ExportSettings exports;
    LimitsSettings limits;

    /// The keys that somebody set. A value stated in the art beats our default, but not one of these.
    std::set<std::string, std::less<>> stated;

    /// What was set, in order, each as `KEY=JSON`. `replay_settings` makes the same settings from it.
    std::vector<std::string> history;
};

}  // namespace formats
