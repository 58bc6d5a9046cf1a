#pragma once

#include "physcore/dynamics/world_state.h"
#include "physcore/result.h"

#include <initializer_list>
#include <string_view>

/// Checks what callers pass in. `name` is what an error calls the value.
namespace physcore::dynamics {

/// The first error among them, if any.
[[nodiscard]] Result<> all_of(std::initializer_list<Result<>> checks);

/// Both bounds are allowed.
[[nodiscard]] Result<> check_range(std::string_view name, double value, double low, double high);

[[nodiscard]] Result<> check_length(std::string_view name, Vec3 vector, double longest);
[[nodiscard]] Result<> check_point(std::string_view name, DVec3 point);

/// The rotation must have unit length, to within rounding of a few digits.
[[nodiscard]] Result<> check_pose(std::string_view name, const DTransform& pose);
[[nodiscard]] DTransform normalized(const DTransform& pose);

[[nodiscard]] Result<> check_mass(const MassProperties& mass);
[[nodiscard]] Result<> check_velocity(Vec3 linear, Vec3 angular);
[[nodiscard]] Result<> check_world_def(const WorldDef& def);
[[nodiscard]] Result<> check_joint_kind(const JointKind& kind);

/// Checks the definition, and gives it with its mass filled in and its rotation normalised.
[[nodiscard]] Result<BodyDef> complete_body_def(const BodyDef& def);

[[nodiscard]] Result<> check_handle(const WorldState& world, BodyId body);
[[nodiscard]] Result<> check_handle(const WorldState& world, JointId joint);

/// Fails inside a step or a query.
[[nodiscard]] Result<> check_idle(const WorldState& world);

template <class Id>
[[nodiscard]] Result<> check_changeable(const WorldState& world, Id handle) {
    return all_of({check_idle(world), check_handle(world, handle)});
}

}  // namespace physcore::dynamics
