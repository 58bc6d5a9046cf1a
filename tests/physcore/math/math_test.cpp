#include "physcore/math/mat3.h"
#include "physcore/math/random.h"
#include "physcore/math/transform.h"
#include "physcore/math/trig.h"

#include <gtest/gtest.h>

namespace physcore {
namespace {

TEST(Trig, AgreesWithTheCLibrary) {
    Random random(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        const double angle = random.uniform(-1000, 1000);
        const DVec3 v = random.in_cube(1);
        ASSERT_NEAR(trig::sin(angle), std::sin(angle), 1e-15);
        ASSERT_NEAR(trig::cos(angle), std::cos(angle), 1e-15);
        ASSERT_NEAR(trig::atan2(v.y, v.x), std::atan2(v.y, v.x), 2e-15);
        ASSERT_NEAR(trig::acos(v.z), std::acos(v.z), 2e-15);
        const double value = std::ldexp(v.x, trial % 200 - 100);
        ASSERT_NEAR(trig::cbrt(value) / std::cbrt(value), 1, 1e-15);
    }
}

TEST(Rotation, QuarterTurnAboutZTakesXToY) {
    const DQuat turn = axis_angle(DVec3{0, 0, 1}, trig::kPi / 2);
    EXPECT_LT(distance(rotate(turn, DVec3{1, 0, 0}), DVec3{0, 1, 0}), 1e-15);
    EXPECT_LT(distance(to_matrix(turn).x, DVec3{0, 1, 0}), 1e-15);
}

TEST(Rotation, FormsAgreeAndInvert) {
    Random random(2);
    for (int trial = 0; trial < 1000; ++trial) {
        const DTransform t{random.in_cube(5), random.rotation()};
        const DVec3 v = random.direction();
        const DVec3 w = random.direction();
        ASSERT_NEAR(std::abs(dot(to_quaternion(to_matrix(t.rotation)), t.rotation)), 1, 1e-14);
        ASSERT_LT(distance(inverse(to_matrix(t.rotation)) * v, unrotate(t.rotation, v)), 1e-14);
        ASSERT_LT(distance(inverse(t) * (t * v), v), 1e-13);
        ASSERT_LT(distance(rotate(rotation_between(v, w), v), w), 1e-11);
        ASSERT_LT(distance(rotate(rotation_between(v, -v), v), -v), 1e-14);
    }
}

}  // namespace
}  // namespace physcore
