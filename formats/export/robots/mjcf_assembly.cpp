#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"
#include "formats/export/robots/bodies.h"
#include "formats/export/robots/joint_tree.h"
#include "formats/export/robots/model.h"

#include <fmt/core.h>

namespace formats::exporting {
namespace {

class MjcfAssembly {
public:
    MjcfAssembly(pugi::xml_node model, const CookedAsset& asset, const Assembly& assembly, Losses& losses)
        : model_(model), asset_(asset), assembly_(assembly), losses_(losses), prefix_(short_name(asset) + '_') {
        // Prefixed, so that one scene can include several assets.
        for (const AssemblyBody& body : assembly.bodies)
            body_names_.push_back(names_.claim(prefix_ + identifier(body.name, "body")));
    }

    void write() {
        const JointTree tree = make_joint_tree(assembly_, /*nests_breakable=*/false);
        std::vector<pugi::xml_node> elements(assembly_.bodies.size());
        for (const int index : tree.order) {
            const int parent = tree.parents[index];
            elements[index] = add_body(parent < 0 ? section("worldbody") : elements[parent], index, tree);
        }
        std::vector<std::string> open_loops;
        for (const int index : tree.left_over) {
            const AssemblyJoint& joint = assembly_.joints[index];
            if (is_fixed(joint)) {
                add_weld(joint);
            } else {
                open_loops.push_back(joint.name);
            }
        }
        if (!open_loops.empty())
            losses_.push_back(fmt::format("The joints {} close loops, and are left out.", quoted_list(open_loops)));

        // MuJoCo lets a child collide with a parent that is fixed in the world.
        for (const AssemblyJoint& joint : assembly_.joints) {
            if (!joint.collide && !is_breakable(joint) && joint.body_a >= 0) exclude(joint.body_a, joint.body_b);
        }
        for (const auto& [a, b] : assembly_.ignored_pairs) exclude(a, b);
    }

private:
    pugi::xml_node section(const char* name) {
        const pugi::xml_node found = model_.child(name);
        return !found.empty() ? found : add_element(model_, name);
    }

    pugi::xml_node add_body(pugi::xml_node holder, int index, const JointTree& tree) {
        const AssemblyBody& body = assembly_.bodies[index];
        const int parent = tree.parents[index];
        const physcore::DTransform pose =
            z_up(parent < 0 ? body.pose : inverse(assembly_.bodies[parent].pose) * body.pose);
        const DQuat q = normalize(pose.rotation);
        pugi::xml_node element = add_element(
            holder, "body",
            {{"name", body_names_[index]}, {"pos", numbers(pose.position)}, {"quat", numbers({q.w, q.x, q.y, q.z})}});
        if (tree.joints[index] >= 0) {
            add_joint(element, assembly_.joints[tree.joints[index]], body.pose);
        } else if (body.motion == physcore::Motion::kDynamic) {
            add_element(element, "freejoint");
        } else if (body.motion == physcore::Motion::kKinematic) {
            element.append_attribute("mocap") = "true";
        }
        fill_mjcf_body(section("asset"), element, as_prop(asset_, body, body.pose), body_names_[index] + '_', losses_);
        return element;
    }

    /// The body is written as it stands, so each hinge has its axis as the turns before it leave it, and its angle as
    /// `ref`.
    void add_joint(pugi::xml_node body, const AssemblyJoint& joint, const physcore::DTransform& pose) {
        const DQuat base = frame_a(joint).rotation;
        const DVec3 angles = joint.rotation_a ? turns_of(conjugate(base) * joint.frame.rotation) : DVec3{};
        const std::array<DQuat, 3> carriers{joint.frame.rotation, base * axis_angle(DVec3{0, 0, 1}, angles.z), base};
        const std::vector<JointStep> steps = steps_of(joint);
        for (const JointStep& step : steps) {
            const DVec3 axis = rotate(step.slides ? base : carriers[step.axis], DMat3::identity()[step.axis]);
            const std::string name = names_.claim(prefix_ + identifier(joint.name, "joint") + '_' + step.name);
            pugi::xml_node element = add_element(body, "joint",
                                                 {{"name", name},
                                                  {"type", step.slides ? "slide" : "hinge"},
                                                  {"pos", numbers(z_up(inverse(pose) * joint.frame.position))},
                                                  {"axis", numbers(z_up(unrotate(pose.rotation, axis)))}});
            const auto set = [&](const char* key, const std::string& value) {
                element.append_attribute(key) = value.c_str();
            };
            if (!step.slides && angles[step.axis] != 0) set("ref", numbers({angles[step.axis]}));
            if (!step.freedom.is_free()) {
                set("limited", "true");
                set("range", numbers({step.freedom.low, step.freedom.high}));
            }
            if (step.freedom.friction > 0) set("frictionloss", numbers({step.freedom.friction}));
            if (step.freedom.drive) add_actuator(name, *step.freedom.drive);
        }
    }

    /// Its control adds to the target angle or, without a spring, to the speed.
    void add_actuator(const std::string& joint, const Drive& drive) {
        const double push = drive.stiffness * drive.target + drive.damping * drive.speed;
        pugi::xml_node actuator =
            add_element(section("actuator"), "general",
                        {{"name", joint},
                         {"joint", joint},
                         {"gainprm", numbers({drive.stiffness > 0 ? drive.stiffness : drive.damping})},
                         {"biastype", "affine"},
                         {"biasprm", numbers({push, -drive.stiffness, -drive.damping})}});
        if (drive.max_force < kUnbounded) {
            actuator.append_attribute("forcelimited") = "true";
            actuator.append_attribute("forcerange") = numbers({-drive.max_force, drive.max_force}).c_str();
        }
        // Stiff damping is stable only when it is stepped implicitly.
        if (model_.child("option").empty()) add_element(model_, "option", {{"integrator", "implicitfast"}});
    }

    void add_weld(const AssemblyJoint& joint) {
        const std::string name = names_.claim(prefix_ + identifier(joint.name, "joint"));
        pugi::xml_node weld =
            add_element(section("equality"), "weld", {{"name", name}, {"body1", body_names_[joint.body_b]}});
        physcore::DVec3 anchor = joint.frame.position;
        if (joint.body_a >= 0) {
            weld.append_attribute("body2") = body_names_[joint.body_a].c_str();
            anchor = inverse(assembly_.bodies[joint.body_a].pose) * anchor;
        }
        weld.append_attribute("anchor") = numbers(z_up(anchor)).c_str();
        if (!is_breakable(joint)) return;
        constexpr double kNever = 1e30;
        add_element(section("custom"), "numeric",
                    {{"name", name},
                     {"data", numbers({std::min(joint.break_force, kNever), std::min(joint.break_torque, kNever)})}});
    }

    void exclude(int a, int b) {
        add_element(section("contact"), "exclude", {{"body1", body_names_[a]}, {"body2", body_names_[b]}});
    }

    pugi::xml_node model_;
    const CookedAsset& asset_;
    const Assembly& assembly_;
    Losses& losses_;
    std::string prefix_;
    UniqueNames names_;
    std::vector<std::string> body_names_;
};

}  // namespace

void add_mjcf_assembly(pugi::xml_node model, const CookedAsset& asset, const Assembly& assembly, Losses& losses) {
    MjcfAssembly(model, asset, assembly, losses).write();
    add_joint_losses(assembly,
                     {.target = "MJCF",
                      .drives = true,
                      .friction = true,
                      .ignored_pairs = true,
                      .instead_of_breaking = "each is a weld, to be switched off in eq_active when it passes the force "
                                             "or the torque in the custom numeric of its name"},
                     losses);
}

}  // namespace formats::exporting
