#pragma once

#include "physcore/filter.h"
#include "physcore/handles.h"
#include "physcore/math/transform.h"
#include "physcore/shapes/mass_properties.h"
#include "physcore/shapes/shape.h"
#include "physcore/shapes/surface_material.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace physcore {

enum class Motion : std::uint8_t {
    /// Never moves.
    kStatic,
    /// Moves at the velocity it is given, and nothing can push it.
    kKinematic,
    /// Moved by forces, contacts and joints.
    kDynamic,
};

/// World axes X, Y and Z along and about which a dynamic body cannot move.
struct LockedAxes {
    std::array<bool, 3> linear{};
    std::array<bool, 3> angular{};
};

/// For a planar scene in X and Y.
inline constexpr LockedAxes kPlanarXY{.linear = {false, false, true}, .angular = {true, true, false}};

struct BodyDef {
    /// A triangle mesh can be static or kinematic only.
    Shape shape;
    Motion motion = Motion::kDynamic;

    /// Of the shape's origin, which need not be the centre of mass.
    DTransform pose;

    /// Of the centre of mass, in m/s, and about world axes, in rad/s.
    Vec3 linear_velocity;
    Vec3 angular_velocity;

    /// kg/m3. Gives the mass properties, unless `mass` does.
    float density = 500;

    /// In the shape's frame.
    std::optional<MassProperties> mass;

    /// Wherever the shape has none of its own.
    SurfaceMaterial material;

    /// 1/s. In each tick `dt`, a velocity is divided by `1 + drag dt`.
    float linear_drag = 0;
    float angular_drag = 0;

    float gravity_scale = 1;
    LockedAxes locked;
    FilterWord filter = 0;

    /// A trigger pushes nothing. It reports the kinematic and dynamic bodies that enter and leave it.
    bool trigger = false;

    /// A contact gives events when either of its bodies asks for them.
    bool report_contacts = false;

    bool can_sleep = true;

    /// False starts a dynamic body asleep.
    bool awake = true;

    /// Yours.
    std::uint64_t user_data = 0;

    /// Whether the body looks ahead along its path. Without this it meets only what it touches when a tick begins, and
    /// at speed can pass through thin things. Of two dynamic bodies, one that looks ahead is enough.
    bool continuous = true;

    /// What this body is part of, as a wheel is of its chassis. The two never touch, and a query that ignores the owner
    /// ignores this body too.
    BodyId owner;

    /// For a body that gives way: the most impulse, in N s, that a contact at this point of the shape's frame passes
    /// along its normal in one tick. Its contacts are reported, and those that reach the cap are marked. The two bodies
    /// then keep the speed that is left, and wait where they met for you to take the obstacle away. It is asked on the
    /// thread that steps the world, and must not throw.
    std::function<float(Vec3 point)> impulse_cap;
};

/// Where a body is and how it moves, in the world's frame.
struct BodyState {
    DTransform pose;

    /// The shape's origin, unless the body is dynamic.
    DVec3 center_of_mass;

    Vec3 linear_velocity;
    Vec3 angular_velocity;
    bool awake = false;

    /// Of the point of the body that is now at `point`.
    [[nodiscard]] Vec3 velocity_at(DVec3 point) const {
        return linear_velocity + cross(angular_velocity, to_float(point - center_of_mass));
    }
};

}  // namespace physcore
