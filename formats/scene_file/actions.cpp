#include "formats/cooked/vehicle.h"
#include "formats/scene_file/reader.h"

#include <algorithm>

namespace formats::scene_file {

using namespace physcore;

namespace {

action::Push read_push(const Field& field, bool is_impulse, const Words& common) {
    const std::string_view linear = is_impulse ? "impulse" : "force";
    const std::string_view angular = is_impulse ? "angular_impulse" : "torque";
    field.allow(joined(common, {linear, angular, "point", "local_point", "until"}));
    field.forbid_both("point", "local_point");
    action::Push push{.is_impulse = is_impulse, .point_is_local = static_cast<bool>(field["local_point"])};
    if (field[linear] || !field[angular]) push.linear = to_float(field[linear].vector());
    if (field[angular]) push.angular = to_float(field[angular].vector());
    if (const Field point = field[push.point_is_local ? "local_point" : "point"]) push.point = point.vector();
    return push;
}

action::SetVelocity read_velocity(const Field& field, const Words& common) {
    field.allow(joined(common, {"velocity", "angular_velocity", "until"}));
    action::SetVelocity velocity;
    if (field["angular_velocity"]) velocity.angular = field["angular_velocity"].spin();
    if (field["velocity"] || !velocity.angular) velocity.linear = to_float(field["velocity"].vector());
    return velocity;
}

PoseChange read_pose_change(const Field& field, const Words& common) {
    field.allow(joined(common, {"position", "rotation"}));
    PoseChange change;
    if (field["rotation"]) change.rotation = field["rotation"].rotation();
    if (field["position"] || !change.rotation) change.position = field["position"].vector();
    return change;
}

action::Drive read_drive(const Field& field, const SceneFileBody& body, TickRange ticks) {
    field.allow({"do", "time", "until", "body", "throttle", "steer", "brake", "handbrake", "gear", "balance"});
    if (!body.vehicle) field["body"].refuse("is not a vehicle");
    action::Drive drive;
    field["throttle"].read(drive.input.throttle, -1, 1);
    field["steer"].read(drive.input.steer, -1, 1);
    field["brake"].read(drive.input.brake, 0, 1);
    field["handbrake"].read(drive.input.handbrake, 0, 1);
    field["balance"].read(drive.input.balance);
    if (const Field gear = field["gear"])
        drive.input.gear = static_cast<int>(gear.integer(-1, std::ssize(body.vehicle->vehicle->def.gearbox.ratios)));
    if (field["until"]) drive.ticks = ticks.end - ticks.first;
    return drive;
}

/// Reads actions in the order that they happen, since a change builds on those before it.
class ActionReader {
public:
    explicit ActionReader(Reader& reader) : reader_(reader) {}

    SceneAction read(const Field& field, TickRange ticks) {
        const Words verbs{"force",  "impulse", "velocity", "teleport", "move", "wake", "add",  "remove",
                          "change", "gravity", "strike",   "shatter",  "walk", "jump", "drive"};
        const std::string_view verb = verbs[field["do"].choice(verbs)];
        SceneAction done{.where = field.path(), .ticks = ticks};
        if (verb == "gravity") {
            field.allow({"do", "time", "gravity"});
            done.what = action::SetGravity{to_float(field["gravity"].vector())};
        } else if (verb == "drive") {
            done.target = reader_.bodies.index(field["body"]);
            done.what = read_drive(field, reader_.scene.bodies[done.target], ticks);
            done.ticks.end = ticks.first + 1;
        } else if (field["joint"] && (verb == "add" || verb == "remove" || verb == "change")) {
            done.target = reader_.joints.index(field["joint"]);
            done.what = read_joint_action(field, verb, done.target);
        } else {
            done.target = reader_.bodies.index(field["body"]);
            reader_.scene.bodies[done.target].tracked = true;
            done.what = read_body_action(field, verb, done.target);
        }
        return done;
    }

private:
    action::Any read_body_action(const Field& field, std::string_view verb, std::size_t index) {
        const Words common{"do", "time", "body"};
        if (reader_.scene.bodies[index].character) return read_character_action(field, verb);
        if (verb == "walk" || verb == "jump") field["body"].refuse("is not a character");
        if (verb == "force" || verb == "impulse") return read_push(field, verb == "impulse", common);
        if (verb == "velocity") return read_velocity(field, common);
        if (verb == "teleport") return action::Teleport{read_pose_change(field, common)};
        if (verb == "move") return action::Move{read_pose_change(field, joined(common, {"until"}))};
        const bool is_destructible = reader_.scene.bodies[index].fracture.has_value();
        if ((verb == "strike" || verb == "shatter") && !is_destructible) field["body"].refuse("is not a destructible");
        if (verb == "strike") {
            field.allow(joined(common, {"point", "impulse"}));
            return action::Strike{field["point"].vector(), static_cast<float>(field["impulse"].number(0, 1e30))};
        }
        if (verb == "change") {
            field.allow(joined(common, body_property_keys()));
            if (is_destructible)
                refuse_for_destructible(field,
                                        {"shape", "motion", "density", "mass", "center_of_mass", "inertia", "trigger"});
            BodyDef& def = changed_bodies_.try_emplace(index, reader_.scene.bodies[index].def).first->second;
            read_body_properties(reader_, field, reader_.scene.bodies[index].origin, def);
            return action::ChangeBody{def};
        }
        field.allow(common);
        if (verb == "shatter") return action::Shatter{};
        if (verb == "wake") return action::Wake{};
        return verb == "add" ? action::Any(action::AddBody{}) : action::RemoveBody{};
    }

    action::Any read_joint_action(const Field& field, std::string_view verb, std::size_t index) {
        const Words common{"do", "time", "joint"};
        if (verb == "change") {
            JointKind& kind = changed_joints_.try_emplace(index, reader_.scene.joints[index].def.kind).first->second;
            if (field["type"]) kind = read_joint_type(field["type"]);
            read_joint_properties(field, joined(common, {"type"}), kind);
            return action::ChangeJoint{kind};
        }
        field.allow(common);
        return verb == "add" ? action::Any(action::AddJoint{}) : action::RemoveJoint{};
    }

    Reader& reader_;
    std::map<std::size_t, BodyDef> changed_bodies_;
    std::map<std::size_t, JointKind> changed_joints_;
};

}  // namespace

std::vector<SceneAction> read_actions(Reader& reader, const std::vector<Field>& fields) {
    std::vector<std::pair<TickRange, const Field*>> timed;
    timed.reserve(fields.size());
    for (const Field& field : fields) timed.emplace_back(read_ticks(reader.scene, field), &field);
    std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first.first; });

    ActionReader action_reader(reader);
    std::vector<SceneAction> actions;
    actions.reserve(timed.size());
    for (const auto& [ticks, field] : timed) actions.push_back(action_reader.read(*field, ticks));
    return actions;
}

}  // namespace formats::scene_file
