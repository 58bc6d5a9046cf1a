#pragma once

#include "physcore/character/character.h"
#include "tests/support/meshes.h"

#include <algorithm>
#include <vector>

namespace tests {

inline constexpr float kWalkRates[] = {15, 30, 60, 200};

/// Places for a course: as built, and turned and 20 km out.
inline std::vector<physcore::DTransform> course_placements() {
    return {{}, {{20'000.3, -700.1, 9'000.7}, physcore::axis_angle(physcore::DVec3{0, 1, 0}, 0.7)}};
}

/// 40 m square, at a height of 0.
inline physcore::MeshGeometry flat_floor() {
    physcore::MeshGeometry mesh;
    add_quad(mesh, {-20, 0, -20}, {-20, 0, 20}, {20, 0, 20}, {20, 0, -20});
    return mesh;
}

/// Ground 40 m wide through the points, each (x, y), cut into strips along its length.
inline physcore::MeshGeometry profile(const std::vector<std::array<float, 2>>& points, int strips = 1) {
    physcore::MeshGeometry mesh;
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
        const auto [x0, y0] = points[k];
        const auto [x1, y1] = points[k + 1];
        for (int strip = 0; strip < strips; ++strip) {
            const float z0 = -20 + 40.0f * strip / strips, z1 = -20 + 40.0f * (strip + 1) / strips;
            add_quad(mesh, {x0, y0, z0}, {x0, y0, z1}, {x1, y1, z1}, {x1, y1, z0});
        }
    }
    return mesh;
}

/// A character on a fixed mesh. Positions and velocities are in the mesh's frame.
class Course {
public:
    Course(const physcore::MeshGeometry& mesh, physcore::DVec3 start, float hertz,
           const physcore::CharacterDef& def = {}, const physcore::DTransform& placement = {})
        : world(physcore::World::create({.hertz = hertz}).value()),
          controller(physcore::CharacterController::create(def).value()),
          placement_(placement),
          hertz_(hertz) {
        const physcore::Shape shape = make_shape(physcore::TriangleMesh::build(mesh).value()).value();
        ground = world.add_body({.shape = shape, .motion = physcore::Motion::kStatic, .pose = placement}).value();
        state = controller.place(world, placement * start).value();
    }

    physcore::CharacterMove tick(physcore::Vec3 velocity, bool jump = false) {
        const physcore::Vec3 turned = rotate(to_float(placement_.rotation), velocity);
        const physcore::CharacterMove move = controller.move(world, state, {turned, jump}, 1 / hertz_).value();
        highest = std::max(highest, foot().y);
        ticks_off_ground += state.footing != physcore::Footing::kGround;
        return move;
    }

    physcore::DVec3 walk(physcore::Vec3 velocity, double seconds, bool jump = false) {
        for (long k = std::lround(seconds * hertz_); k > 0; --k) tick(velocity, jump);
        return foot();
    }

    [[nodiscard]] physcore::DVec3 foot() const { return inverse(placement_) * state.foot; }

    physcore::World world;
    physcore::CharacterController controller;
    physcore::CharacterState state;
    physcore::BodyId ground;
    double highest = -1e9;
    int ticks_off_ground = 0;

private:
    physcore::DTransform placement_;
    float hertz_;
};

}  // namespace tests
