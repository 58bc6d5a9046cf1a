#include "tests/bench/simulation/engine.h"
#include "tests/support_jolt/jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

constexpr JPH::ObjectLayer kStatic = 0;
constexpr JPH::ObjectLayer kMoving = 1;

/// Static and moving bodies in a tree each, as Jolt's manual advises.
class Layers final : public JPH::BroadPhaseLayerInterface,
                     public JPH::ObjectVsBroadPhaseLayerFilter,
                     public JPH::ObjectLayerPairFilter {
public:
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::BroadPhaseLayer b) const override {
        return ShouldCollide(a, JPH::ObjectLayer{b.GetValue()});
    }
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return a == kMoving || b == kMoving;
    }
};

/// Boxes and hulls keep Jolt's default rounding, which is its fast path.
JPH::RefConst<JPH::Shape> convert(const physcore::Shape& shape) {
    if (const physcore::Box* box = shape.box()) return new JPH::BoxShape(tests::to_jolt(box->half_extents));
    if (const physcore::Capsule* capsule = shape.capsule())
        return new JPH::CapsuleShape(capsule->half_height, capsule->radius);
    if (const physcore::TriangleMesh* mesh = shape.mesh())
        return tests::make_jolt_shape(*tests::jolt_mesh_settings(mesh->geometry()));
    JPH::Array<JPH::Vec3> points;
    for (const physcore::Vec3 vertex : shape.hull()->vertices) points.push_back(tests::to_jolt(vertex));
    return tests::make_jolt_shape(JPH::ConvexHullShapeSettings(points));
}

class JoltEngine final : public Engine {
public:
    explicit JoltEngine(const Scene& scene) {
        const auto count = static_cast<JPH::uint>(scene.size());
        system_.Init(count, 0, 32 * count, 16 * count, layers_, layers_, layers_);
        for (const physcore::BodyDef& def : scene) {
            const bool moves = def.motion == physcore::Motion::kDynamic;
            const physcore::Transform pose = to_float(def.pose);
            JPH::BodyCreationSettings body(
                shared_shape(def.shape), tests::to_jolt(pose.position), tests::to_jolt(pose.rotation),
                moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, moves ? kMoving : kStatic);
            body.mFriction = def.material.friction;
            body.mRestitution = def.material.restitution;
            body.mLinearDamping = body.mAngularDamping = 0;
            body.mAllowSleeping = false;
            bodies_.push_back(system_.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::Activate));
        }
        system_.OptimizeBroadPhase();
    }

    void step() override {
        if (system_.Update(1.0f / 60, 1, &memory_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt ran out of room for contacts");
        }
    }

    [[nodiscard]] physcore::DVec3 center_of_mass(std::size_t body) const override {
        return to_double(tests::from_jolt(system_.GetBodyInterface().GetCenterOfMassPosition(bodies_[body])));
    }

private:
    using ShapePair = std::pair<physcore::Shape, JPH::RefConst<JPH::Shape>>;

    const JPH::Shape* shared_shape(const physcore::Shape& shape) {
        const auto known = std::ranges::find(shapes_, shape, &ShapePair::first);
        return (known != shapes_.end() ? *known : shapes_.emplace_back(shape, convert(shape))).second;
    }

    Layers layers_;
    JPH::TempAllocatorImpl memory_{std::size_t{1} << 30};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system_;
    std::vector<ShapePair> shapes_;
    std::vector<JPH::BodyID> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Scene& scene) {
    tests::start_jolt();
    return std::make_unique<JoltEngine>(scene);
}

}  // namespace bench
