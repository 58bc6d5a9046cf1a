#include "formats/scene_file/reader.h"

namespace formats::scene_file {

using namespace physcore;

namespace {

constexpr double kAny = Field::kLargest;

void read_range(const Field& field, std::optional<AngleRange>& range) {
    if (!field) return;
    const std::vector<Field> ends = field.tuple(2, "degrees, [low, high]");
    range = {ends[0].angle(), ends[1].angle(ends[0].number())};
}

/// A motor without strength does nothing, so leaving it out is taken for a mistake.
void read_strength(const Field& field, float& strength) {
    if (field || strength == 0) strength = static_cast<float>(field.number(0));
}

template <class AnyMotor>
void read_servo(const Field& field, AnyMotor& motor) {
    field["hz"].read(motor.hertz, 0, 1e6);
    field["damping_ratio"].read(motor.damping_ratio, 0, 1e6);
}

void read_motor(const Field& field, bool turns, Motor& motor) {
    if (!field) return;
    const std::string_view strength = turns ? "max_torque" : "max_force";
    field.allow({strength, "speed", "target", "hz", "damping_ratio"});
    field.forbid_both("speed", "target");
    read_strength(field[strength], motor.max_force);
    if (const Field speed = field["speed"]) {
        motor.speed = turns ? speed.angle(-kAny, kAny) : static_cast<float>(speed.number());
        motor.target.reset();
    }
    if (const Field target = field["target"])
        motor.target = turns ? target.angle() : static_cast<float>(target.number(0));
    read_servo(field, motor);
}

void read_properties(const Field& field, const Words& others, FixedJoint& /*joint*/) { field.allow(others); }

void read_properties(const Field& field, const Words& others, PointJoint& joint) {
    field.allow(joined(others, {"friction"}));
    field["friction"].read(joint.friction);
}

void read_properties(const Field& field, const Words& others, DistanceJoint& joint) {
    Words keys = joined(others, {"length"});
    if (joint.mode != DistanceMode::kRigid) keys.emplace_back("motor");
    if (joint.mode == DistanceMode::kSpring) keys = joined(keys, {"stiffness", "damping", "min_length", "max_length"});
    field.allow(keys);
    if (const Field length = field["length"]) joint.length = static_cast<float>(length.number(1e-6));
    field["stiffness"].read(joint.stiffness);
    field["damping"].read(joint.damping);
    field["min_length"].read(joint.min_length);
    field["max_length"].read(joint.max_length);
    read_motor(field["motor"], false, joint.motor);
}

void read_properties(const Field& field, const Words& others, HingeJoint& joint) {
    field.allow(joined(others, {"limit", "motor", "friction"}));
    read_range(field["limit"], joint.limit);
    read_motor(field["motor"], true, joint.motor);
    field["friction"].read(joint.friction);
}

void read_properties(const Field& field, const Words& others, SwingTwistJoint& joint) {
    field.allow(joined(others, {"max_swing", "twist_limit", "motor", "friction"}));
    if (const Field swing = field["max_swing"]) {
        const std::vector<Field> both =
            swing.is_list() ? swing.tuple(2, "degrees about [y, z]") : std::vector{swing, swing};
        joint.max_swing_y = both[0].angle(0.01);
        joint.max_swing_z = both[1].angle(0.01);
    }
    read_range(field["twist_limit"], joint.twist_limit);
    if (const Field motor = field["motor"]) {
        motor.allow({"max_torque", "target", "hz", "damping_ratio"});
        read_strength(motor["max_torque"], joint.motor.max_torque);
        if (motor["target"]) joint.motor.target = to_float(motor["target"].rotation());
        read_servo(motor, joint.motor);
    }
    field["friction"].read(joint.friction);
}

DTransform read_frame(const Field& field, const std::string& suffix, DTransform frame) {
    field.forbid_both("axis" + suffix, "rotation" + suffix);
    if (const Field anchor = field["anchor" + suffix]) frame.position = anchor.vector();
    if (const Field axis = field["axis" + suffix]) frame = joint_frame(frame.position, axis.direction());
    if (const Field rotation = field["rotation" + suffix]) frame.rotation = rotation.rotation();
    return frame;
}

/// Where a body's origin starts.
std::optional<DVec3> place_of(const SceneFile& scene, std::optional<std::size_t> index) {
    if (!index) return {};
    const SceneFileBody& body = scene.bodies[*index];
    return body.def.pose * -body.origin;
}

void read_frames(const SceneFile& scene, const Field& field, SceneFileJoint& joint) {
    const std::optional<DVec3> a = place_of(scene, joint.body_a);
    const std::optional<DVec3> b = place_of(scene, joint.body_b);
    if (!std::holds_alternative<DistanceJoint>(joint.def.kind)) {
        joint.def.frame = read_frame(field, "", {b ? *b : *a});
        joint.def.frame_b = read_frame(field, "_b", joint.def.frame);
        return;
    }
    joint.def.frame = read_frame(field, "", {a ? *a : field["anchor"].vector()});
    joint.def.frame_b = read_frame(field, "_b", {b ? *b : field["anchor_b"].vector()});

    // Settled here, so that a later change of its motor keeps the length.
    const auto span = static_cast<float>(distance(joint.def.frame.position, joint.def.frame_b->position));
    std::optional<float>& length = std::get<DistanceJoint>(joint.def.kind).length;
    if (!length && span >= kMinShapeSize) length = span;
}

}  // namespace

JointKind read_joint_type(const Field& type) {
    const std::array<JointKind, 7> kinds{PointJoint{},
                                         DistanceJoint{},
                                         DistanceJoint{.mode = DistanceMode::kRope},
                                         DistanceJoint{.mode = DistanceMode::kSpring},
                                         HingeJoint{},
                                         SwingTwistJoint{},
                                         FixedJoint{}};
    return kinds[type.choice({"point", "distance", "rope", "spring", "hinge", "swing_twist", "fixed"})];
}

void read_joint_properties(const Field& field, const Words& other_keys, JointKind& kind) {
    std::visit([&](auto& joint) { read_properties(field, other_keys, joint); }, kind);
}

SceneFileJoint read_joint(Reader& reader, const Field& field) {
    SceneFileJoint joint{.name = reader.joints.add_item(field), .where = field.path()};
    joint.def.kind = read_joint_type(field["type"]);
    read_joint_properties(field,
                          {"name", "type", "a", "b", "anchor", "axis", "rotation", "anchor_b", "axis_b", "rotation_b",
                           "break_impulse", "break_angular_impulse", "collide", "present"},
                          joint.def.kind);
    if (field["a"]) joint.body_a = reader.bodies.index(field["a"]);
    if (field["b"]) joint.body_b = reader.bodies.index(field["b"]);
    if (joint.body_a == joint.body_b) field.refuse(R"("a" and "b" must name two bodies; leave one out for the world)");
    read_frames(reader.scene, field, joint);
    field["break_impulse"].read(joint.def.break_impulse);
    field["break_angular_impulse"].read(joint.def.break_angular_impulse);
    field["collide"].read(joint.def.collide);
    field["present"].read(joint.present);
    return joint;
}

}  // namespace formats::scene_file
