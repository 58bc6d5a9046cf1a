#pragma once

#include "formats/export/assembly/assembly.h"
#include "formats/export/common/losses.h"

// What the targets share in writing an assembly.

namespace formats::exporting {

/// The same mass in the frame that `placement` places its own in.
[[nodiscard]] CookedMass placed_mass(CookedMass mass, const physcore::DTransform& placement);

/// One body as if it were a prop, whose origin and axes are those of `frame`, which is given in the asset's.
[[nodiscard]] CookedAsset as_prop(const CookedAsset& asset, const AssemblyBody& body,
                                  const physcore::DTransform& frame);

/// In the asset's frame.
[[nodiscard]] physcore::DTransform frame_a(const AssemblyJoint& joint);

[[nodiscard]] bool is_fixed(const AssemblyJoint& joint);
[[nodiscard]] bool is_breakable(const AssemblyJoint& joint);

/// Whether the two origins stay together.
[[nodiscard]] bool is_pinned(const AssemblyJoint& joint);

/// Gives `kNewMaterial` its index, adding a material to the scene if it has none of that name, and fails when the
/// assembly names a node or a material that the scene lacks.
physcore::Result<> fit_to_source(Assembly& assembly, Scene& scene);

/// For each node of the scene, the body that names it among its `art_nodes`, or -1.
[[nodiscard]] std::vector<int> art_claims(const Assembly& assembly, const Scene& scene);

/// Which of a joint's properties a target has a place for.
struct JointsCarried {
    /// As it starts a sentence.
    std::string_view target;
    bool joints = true;
    bool drives = false;
    bool friction = false;
    bool cones = false;
    bool ignored_pairs = false;

    /// Empty if it has breakable joints. Else it ends "The joints cannot break: ...".
    std::string_view instead_of_breaking;
};

/// Adds what the target has no place for, and the assembly's own losses.
void add_joint_losses(const Assembly& assembly, const JointsCarried& carried, Losses& losses);

}  // namespace formats::exporting
