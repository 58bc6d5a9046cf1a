#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"
#include "formats/export/robots/bodies.h"
#include "formats/export/robots/joint_tree.h"
#include "formats/export/robots/model.h"

#include <fmt/core.h>

#include <algorithm>

namespace formats::exporting {
namespace {

using physcore::DTransform;

/// Of the child's mass and inertia, for a link between two steps of one joint.
constexpr double kSpacerShare = 1e-3;

/// URDF demands a most effort and speed of a joint with limits.
constexpr double kAmple = 1e6;

class UrdfAssembly {
public:
    UrdfAssembly(pugi::xml_node robot, const CookedAsset& asset, const Assembly& assembly, Export& result)
        : robot_(robot), asset_(asset), assembly_(assembly), result_(result) {
        names_.claim("world");
        for (const AssemblyBody& body : assembly.bodies) links_.push_back(names_.claim(identifier(body.name, "body")));
    }

    /// Returns the names of the joints that are left out.
    std::vector<std::string> write() {
        const JointTree tree = make_joint_tree(assembly_, /*nests_breakable=*/true);
        const int first = tree.order.front();
        const bool is_one_free_tree = std::ranges::count(tree.parents, -1) == 1 && tree.joints[first] < 0 &&
                                      assembly_.bodies[first].motion == physcore::Motion::kDynamic;
        if (!is_one_free_tree) add_element(robot_, "link", {{"name", "world"}});

        // A link's frame is that of its joint.
        std::vector<DTransform> frames(assembly_.bodies.size());
        for (const int index : tree.order) {
            const AssemblyBody& body = assembly_.bodies[index];
            const int parent = tree.parents[index];
            if (tree.joints[index] >= 0) {
                const AssemblyJoint& joint = assembly_.joints[tree.joints[index]];
                frames[index] = joint.frame;
                const DTransform origin = is_fixed(joint) ? joint.frame : frame_a(joint);
                add_steps(joint, parent < 0 ? "world" : links_[parent], index,
                          parent < 0 ? origin : inverse(frames[parent]) * origin);
            } else {
                frames[index] = {asset_.origin};
                const char* type = body.motion == physcore::Motion::kDynamic ? "floating" : "fixed";
                if (!is_one_free_tree) add_joint(links_[index] + "_root", type, "world", links_[index], frames[index]);
            }
            fill_urdf_link(add_element(robot_, "link", {{"name", links_[index]}}), as_prop(asset_, body, frames[index]),
                           links_[index] + '_', result_);
        }
        std::vector<std::string> left_out;
        left_out.reserve(tree.left_over.size());
        for (const int index : tree.left_over) left_out.push_back(assembly_.joints[index].name);
        return left_out;
    }

private:
    pugi::xml_node add_joint(const std::string& name, const char* type, const std::string& parent,
                             const std::string& child, const DTransform& origin) {
        const pugi::xml_node joint = add_element(robot_, "joint", {{"name", joint_names_.claim(name)}, {"type", type}});
        add_element(joint, "parent", {{"link", parent}});
        add_element(joint, "child", {{"link", child}});
        add_element(joint, "origin",
                    {{"xyz", numbers(z_up(origin.position))}, {"rpy", numbers(turns_of(z_up(origin.rotation)))}});
        return joint;
    }

    std::string add_spacer(const std::string& name, const AssemblyBody& child) {
        std::string link = names_.claim(name);
        const double moment = kSpacerShare * (child.mass ? max_component(child.mass->principal_moments) : 1);
        const CookedMass mass{.mass = kSpacerShare * (child.mass ? child.mass->mass : 1),
                              .inertia = DMat3::identity() * moment};
        fill_urdf_link(add_element(robot_, "link", {{"name", link}}), {.mass = mass}, "", result_);
        return link;
    }

    /// A joint of URDF has one freedom, so one with several becomes a chain.
    void add_steps(const AssemblyJoint& joint, std::string parent, int child, DTransform origin) {
        const std::string name = identifier(joint.name, "joint");
        const std::vector<JointStep> steps = steps_of(joint);
        if (steps.empty()) add_joint(name, "fixed", parent, links_[child], origin);
        for (const JointStep& step : steps) {
            const Freedom& freedom = step.freedom;
            const std::string step_name = name + '_' + step.name;
            const std::string link =
                &step == &steps.back() ? links_[child] : add_spacer(step_name + "_link", assembly_.bodies[child]);
            const char* type = step.slides ? "prismatic" : freedom.is_free() ? "continuous" : "revolute";
            const pugi::xml_node element = add_joint(step_name, type, parent, link, origin);
            add_element(element, "axis", {{"xyz", numbers(z_up(DMat3::identity()[step.axis]))}});
            const Drive drive = freedom.drive.value_or(Drive{});
            if (step.slides || !freedom.is_free()) {
                add_element(element, "limit",
                            {{"lower", numbers({std::max(freedom.low, -kAmple)})},
                             {"upper", numbers({std::min(freedom.high, kAmple)})},
                             {"effort", numbers({std::min(drive.max_force, kAmple)})},
                             {"velocity", numbers({kAmple})}});
            }
            if (freedom.friction > 0) add_element(element, "dynamics", {{"friction", numbers({freedom.friction})}});
            parent = link;
            origin = {};
        }
    }

    pugi::xml_node robot_;
    const CookedAsset& asset_;
    const Assembly& assembly_;
    Export& result_;
    UniqueNames names_;
    UniqueNames joint_names_;
    std::vector<std::string> links_;
};

}  // namespace

void add_urdf_assembly(pugi::xml_node robot, const CookedAsset& asset, const Assembly& assembly, Export& result) {
    const std::vector<std::string> left_out = UrdfAssembly(robot, asset, assembly, result).write();
    if (!left_out.empty()) {
        result.losses.push_back(
            fmt::format("A URDF is a tree, so the joints {}, which close loops, are left out.", quoted_list(left_out)));
    }
    if (std::ranges::any_of(assembly.joints, [](const AssemblyJoint& joint) { return joint.rotation_a.has_value(); })) {
        result.losses.emplace_back("A URDF starts with every joint at its zero angle, which is not the art's pose.");
    }
    add_joint_losses(assembly, {.target = "URDF", .friction = true, .instead_of_breaking = "they are fixed for good"},
                     result.losses);
}

}  // namespace formats::exporting
