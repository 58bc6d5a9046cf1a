#pragma once

#include "formats/export/assembly/assembly.h"

namespace formats::exporting {

/// The joints of an assembly as a forest, which is all that MJCF and URDF can nest.
struct JointTree {
    /// The bodies, each after its parent.
    std::vector<int> order;

    /// For each body: its parent and the joint to it, or -1. With a joint and no parent, it hangs on the world.
    std::vector<int> parents;
    std::vector<int> joints;

    /// The joints that are not in the tree.
    std::vector<int> left_over;
};

/// A fixed joint may be followed from B to A. One that can break is used only with `nests_breakable`.
[[nodiscard]] JointTree make_joint_tree(const Assembly& assembly, bool nests_breakable);

/// One freedom that is not locked.
struct JointStep {
    /// Such as "slide_y" or "turn_x".
    std::string name;
    bool slides = false;
    int axis = 0;
    Freedom freedom;
};

/// From A to B.
[[nodiscard]] std::vector<JointStep> steps_of(const AssemblyJoint& joint);

}  // namespace formats::exporting
