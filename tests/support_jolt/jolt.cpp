#include "tests/support_jolt/jolt.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace tests {

void start_jolt() {
    if (JPH::Factory::sInstance != nullptr) return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

JPH::Ref<JPH::MeshShapeSettings> jolt_mesh_settings(const physcore::MeshGeometry& geometry) {
    start_jolt();
    JPH::Ref<JPH::MeshShapeSettings> settings = new JPH::MeshShapeSettings;
    for (const physcore::Vec3 v : geometry.vertices) settings->mTriangleVertices.emplace_back(v.x, v.y, v.z);
    JPH::uint32 index = 0;
    for (const auto [a, b, c] : geometry.triangles) settings->mIndexedTriangles.emplace_back(a, b, c, 0, index++);
    settings->Sanitize();
    return settings;
}

JPH::RefConst<JPH::Shape> make_jolt_shape(const JPH::ShapeSettings& settings) {
    const JPH::ShapeSettings::ShapeResult result = settings.Create();
    if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
    return result.Get();
}

}  // namespace tests
