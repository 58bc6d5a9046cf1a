#include "tests/bench/simulation/engine.h"

#include <btBulletDynamicsCommon.h>

#include <cmath>

namespace bench {
namespace {

btVector3 to_bullet(physcore::Vec3 v) { return {v.x, v.y, v.z}; }

class BulletEngine final : public Engine {
public:
    explicit BulletEngine(const Scene& scene) {
        world_.setGravity({0, -9.81f, 0});
        for (const physcore::BodyDef& def : scene) {
            const physcore::Vec3 half = def.shape.box()->half_extents;
            btBoxShape& shape = *shapes_.emplace_back(std::make_unique<btBoxShape>(to_bullet(half)));
            const float mass =
                def.motion == physcore::Motion::kDynamic ? 8 * half.x * half.y * half.z * def.density : 0;
            btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
            shape.calculateLocalInertia(mass, info.m_localInertia);
            const auto [position, rotation] = to_float(def.pose);
            info.m_startWorldTransform =
                btTransform({rotation.x, rotation.y, rotation.z, rotation.w}, to_bullet(position));

            // Bullet multiplies the two bodies' values.
            info.m_friction = std::sqrt(def.material.friction);
            info.m_restitution = std::sqrt(def.material.restitution);
            btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
            if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
            world_.addRigidBody(&body);
        }
    }

    void step() override { world_.stepSimulation(1.0f / 60, 0); }

    [[nodiscard]] physcore::DVec3 center_of_mass(std::size_t body) const override {
        const btVector3& at = bodies_[body]->getCenterOfMassPosition();
        return {at.x(), at.y(), at.z()};
    }

private:
    // The world still uses these as it is destroyed.
    std::vector<std::unique_ptr<btBoxShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Engine> make_bullet(const Scene& scene) { return std::make_unique<BulletEngine>(scene); }

}  // namespace bench
