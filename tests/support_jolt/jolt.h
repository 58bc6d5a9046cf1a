#pragma once

// Include this before any other header of Jolt's.

#include "physcore/math/quat.h"
#include "physcore/mesh/triangle_mesh.h"

#include <Jolt/Jolt.h>
// Jolt's other headers need the one above.
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

namespace tests {

/// Call before any other use of Jolt. Later calls do nothing.
void start_jolt();

inline JPH::Vec3 to_jolt(physcore::Vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(physcore::Quat q) { return {q.x, q.y, q.z, q.w}; }
inline physcore::Vec3 from_jolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

/// Jolt's default settings for these triangles. Each one's user data is its index, which Jolt keeps only if
/// `mPerTriangleUserData` is then set.
JPH::Ref<JPH::MeshShapeSettings> jolt_mesh_settings(const physcore::MeshGeometry& geometry);

/// Throws when Jolt refuses the settings.
JPH::RefConst<JPH::Shape> make_jolt_shape(const JPH::ShapeSettings& settings);

}  // namespace tests
