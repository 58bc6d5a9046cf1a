#include "formats/export/usd/joints.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"

namespace formats::exporting {
namespace {

constexpr double kDegreesInRadian = 180 / physcore::trig::kPi;

/// A freedom by its name in a schema, such as "rotX". USD has angles in degrees.
struct UsdAxis {
    std::string name;
    Freedom freedom;
    double unit = 1;
};

void write_usd_drive(UsdaText& text, const UsdAxis& axis) {
    const std::optional<Drive>& drive = axis.freedom.drive;
    if (!drive) return;
    const auto set = [&](const char* key, double value) {
        text.line("float drive:{}:physics:{} = {}", axis.name, key, static_cast<float>(value));
    };
    text.line("uniform token drive:{}:physics:type = \"force\"", axis.name);
    set("stiffness", drive->stiffness / axis.unit);
    set("damping", drive->damping / axis.unit);
    set("targetPosition", drive->target * axis.unit);
    set("targetVelocity", drive->speed * axis.unit);
    if (drive->max_force < kUnbounded) set("maxForce", drive->max_force);
}

void open_hinge(UsdaText& text, PrimDef prim, const Freedom& turn) {
    prim.type = "PhysicsRevoluteJoint";
    if (turn.drive) prim.schemas.emplace_back("PhysicsDriveAPI:angular");
    text.open(prim);
    text.line("uniform token physics:axis = \"X\"");
    if (!turn.is_free()) {
        text.line("float physics:lowerLimit = {}", static_cast<float>(turn.low * kDegreesInRadian));
        text.line("float physics:upperLimit = {}", static_cast<float>(turn.high * kDegreesInRadian));
    }
    write_usd_drive(text, {"angular", turn, kDegreesInRadian});
}

void open_general_joint(UsdaText& text, PrimDef prim, const AssemblyJoint& joint) {
    std::vector<UsdAxis> axes;
    for (int axis = 0; axis < 3; ++axis) {
        axes.push_back({std::string("trans") + "XYZ"[axis], joint.linear[axis]});
        axes.push_back({std::string("rot") + "XYZ"[axis], joint.angular[axis], kDegreesInRadian});
    }
    std::vector<std::string> schemas;
    for (const UsdAxis& axis : axes) {
        if (!axis.freedom.is_free()) schemas.push_back("PhysicsLimitAPI:" + axis.name);
        if (axis.freedom.drive) schemas.push_back("PhysicsDriveAPI:" + axis.name);
    }
    prim.type = "PhysicsJoint";
    prim.schemas.assign(schemas.begin(), schemas.end());
    text.open(prim);
    for (const UsdAxis& axis : axes) {
        if (const Freedom& range = axis.freedom; !range.is_free()) {
            // A low above the high locks the axis.
            text.line("float limit:{}:physics:low = {}", axis.name,
                      range.is_locked() ? 1 : static_cast<float>(range.low * axis.unit));
            text.line("float limit:{}:physics:high = {}", axis.name,
                      range.is_locked() ? -1 : static_cast<float>(range.high * axis.unit));
        }
        write_usd_drive(text, axis);
    }
}

}  // namespace

void write_usd_joints(UsdaText& text, const Assembly& assembly, const std::vector<std::string>& bodies) {
    const auto write_side = [&](int side, int body, const physcore::DTransform& frame) {
        const physcore::DTransform within = body < 0 ? frame : inverse(assembly.bodies[body].pose) * frame;
        if (body >= 0) text.line("rel physics:body{} = <{}>", side, bodies[body]);
        text.line("point3f physics:localPos{} = {}", side, usd_value(to_float(within.position)));
        text.line("quatf physics:localRot{} = {}", side, usd_value(normalize(within.rotation)));
    };
    UniqueNames names;
    for (const AssemblyJoint& joint : assembly.joints) {
        const PrimDef prim{"PhysicsFixedJoint", names.claim(identifier(joint.name, "joint")), joint.name};
        if (is_fixed(joint)) {
            text.open(prim);
        } else if (is_pinned(joint) && joint.angular[1].is_locked() && joint.angular[2].is_locked()) {
            open_hinge(text, prim, joint.angular[0]);
        } else {
            open_general_joint(text, prim, joint);
        }
        write_side(0, joint.body_a, frame_a(joint));
        write_side(1, joint.body_b, joint.frame);
        if (joint.collide) text.line("bool physics:collisionEnabled = true");
        if (joint.break_force < kUnbounded)
            text.line("float physics:breakForce = {}", static_cast<float>(joint.break_force));
        if (joint.break_torque < kUnbounded)
            text.line("float physics:breakTorque = {}", static_cast<float>(joint.break_torque));
        text.close();
    }
}

}  // namespace formats::exporting
