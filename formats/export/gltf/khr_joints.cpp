#include "formats/export/gltf/khr_joints.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/gltf/node_transform.h"
#include "formats/export/gltf/old_physics.h"

#include <algorithm>
#include <map>

namespace formats::exporting {
namespace {

/// Of the wheel's mass and inertia. A much lighter body between two heavy ones makes a solver's joints soft.
constexpr double kHubShare = 0.2;

CookedMass share_of(CookedMass mass, double share) {
    mass.mass *= share;
    mass.inertia = mass.inertia * share;
    mass.principal_moments *= share;
    return mass;
}

/// Locked axes are listed together, which states them exactly.
void add_limits(Json& joint, const char* key, const std::array<Freedom, 3>& freedoms) {
    Json locked;
    for (int axis = 0; axis < 3; ++axis) {
        const Freedom& freedom = freedoms[axis];
        if (freedom.is_locked()) {
            locked.push_back(axis);
        } else if (!freedom.is_free()) {
            joint["limits"].push_back({{key, Json::array({axis})}, {"min", freedom.low}, {"max", freedom.high}});
        }
    }
    if (!locked.empty()) joint["limits"].push_back({{key, std::move(locked)}, {"min", 0}, {"max", 0}});
}

void add_drives(Json& joint, const char* type, const std::array<Freedom, 3>& freedoms) {
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<Drive>& drive = freedoms[axis].drive;
        if (!drive) continue;
        Json json = {{"type", type},
                     {"mode", "force"},
                     {"axis", axis},
                     {"positionTarget", drive->target},
                     {"stiffness", drive->stiffness},
                     {"velocityTarget", drive->speed},
                     {"damping", drive->damping}};
        if (drive->max_force < kUnbounded) json["maxForce"] = drive->max_force;
        joint["drives"].push_back(std::move(json));
    }
}

Json joint_json(const AssemblyJoint& joint) {
    Json json = Json::object();
    add_limits(json, "linearAxes", joint.linear);
    std::array<Freedom, 3> turns = joint.angular;
    if (const double widest = std::max(turns[1].high, turns[2].high); joint.cone && widest < kUnbounded) {
        // A round cone, cut down to the ellipse's narrow side.
        json["limits"].push_back({{"angularAxes", {1, 2}}, {"min", 0}, {"max", widest}});
        for (const int axis : {1, 2}) {
            if (turns[axis].high == widest) turns[axis] = kFree;
        }
    }
    add_limits(json, "angularAxes", turns);
    add_drives(json, "linear", joint.linear);
    add_drives(json, "angular", joint.angular);
    return json;
}

class KhrJointWriter {
public:
    KhrJointWriter(const Assembly& assembly, const physcore::DTransform& root_pose, BodyFile& file)
        : assembly_(assembly), root_pose_(root_pose), file_(file) {}

    void write(const AssemblyJoint& joint) {
        Glb& glb = file_.glb;
        const Json json = joint_json(joint);
        const auto [entry, is_new] = written_.try_emplace(compact_json(json));
        if (is_new) entry->second = append(glb.json["extensions"][kKhrBodies]["physicsJoints"], json);

        const std::size_t connected = add_frame(joint.body_b, joint.frame, joint.name + "_frame");
        Json& node = glb.node(add_frame(joint.body_a, frame_a(joint), joint.name + "_joint"));
        node["extensions"][kKhrBodies]["joint"] = {
            {"connectedNode", connected}, {"joint", entry->second}, {"enableCollision", joint.collide}};
        if (joint.break_force < kUnbounded) node["extras"]["breakForce"] = joint.break_force;
        if (joint.break_torque < kUnbounded) node["extras"]["breakTorque"] = joint.break_torque;
    }

private:
    std::size_t add_frame(int body, const physcore::DTransform& frame, const std::string& name) {
        const physcore::DTransform within = inverse(body < 0 ? root_pose_ : assembly_.bodies[body].pose) * frame;
        Json node = {{"name", name}};
        set_transform(node, {within.position, normalize(within.rotation)});
        return file_.glb.add_child(body < 0 ? file_.body : file_.bodies[body], std::move(node));
    }

    const Assembly& assembly_;
    physcore::DTransform root_pose_;
    BodyFile& file_;

    /// Like joints share an entry.
    std::map<std::string, std::size_t> written_;
};

}  // namespace

void add_hubs(Assembly& assembly) {
    for (std::size_t index = 0, count = assembly.joints.size(); index < count; ++index) {
        AssemblyJoint& steering = assembly.joints[index];
        const auto& [spin, yaw, tilt] = steering.angular;
        AssemblyBody& wheel = assembly.bodies[steering.body_b];
        if (steering.cone || !spin.is_free() || yaw.is_locked() == tilt.is_locked() || !wheel.mass) continue;

        AssemblyBody hub{.name = wheel.name + "_hub", .pose = wheel.pose, .mass = share_of(*wheel.mass, kHubShare)};
        wheel.mass = share_of(*wheel.mass, 1 - kHubShare);
        const auto hub_index = static_cast<int>(assembly.bodies.size());
        AssemblyJoint axle{steering.name + "_axle", hub_index, steering.body_b, steering.frame};
        std::swap(axle.angular[0], steering.angular[0]);
        if (steering.body_a >= 0 && !steering.collide)
            assembly.ignored_pairs.push_back({steering.body_a, steering.body_b});
        steering.body_b = hub_index;
        assembly.bodies.push_back(std::move(hub));
        assembly.joints.push_back(std::move(axle));
    }
}

void add_khr_joints(const Assembly& assembly, const physcore::DTransform& root_pose, BodyFile& file) {
    KhrJointWriter writer(assembly, root_pose, file);
    for (const AssemblyJoint& joint : assembly.joints) writer.write(joint);

    // A joint without limits holds nothing, and still keeps its bodies from colliding.
    for (const auto& [a, b] : assembly.ignored_pairs) {
        AssemblyJoint loose{assembly.bodies[a].name + "_ignores_" + assembly.bodies[b].name, a, b,
                            assembly.bodies[b].pose};
        loose.linear.fill(kFree);
        loose.angular.fill(kFree);
        writer.write(loose);
    }
}

}  // namespace formats::exporting
