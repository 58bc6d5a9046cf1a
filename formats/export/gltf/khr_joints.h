#pragma once

#include "formats/export/assembly/assembly.h"
#include "formats/export/gltf/body_file.h"

namespace formats::exporting {

/// The extension measures each turn by itself, so it cannot lock the tilt of a wheel that is both steered and spinning.
/// This gives each such joint a hub: a body without shapes that is steered, and on which the wheel spins.
void add_hubs(Assembly& assembly);

/// Adds the joints between the nodes `file.bodies`.
void add_khr_joints(const Assembly& assembly, const physcore::DTransform& root_pose, BodyFile& file);

}  // namespace formats::exporting
