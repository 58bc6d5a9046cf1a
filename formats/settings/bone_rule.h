#pragma once

#include "physcore/math/vec3.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace formats {

/// What `ragdoll.bones` says of the bones whose names match a glob. Metres, kilograms and degrees.
struct BoneRule {
    std::string glob;

    /// Whether the bone leads a body.
    std::optional<bool> body;

    /// "sphere", "capsule", "box" or "hull".
    std::optional<std::string> shape;
    std::optional<double> radius;

    /// From end to end.
    std::optional<double> length;
    std::optional<physcore::DVec3> center;
    std::optional<double> mass_kg;

    /// "hinge", "swing-twist" or "fixed".
    std::optional<std::string> joint;

    /// In the asset's frame: a hinge's axis, or that of the first of the two swings.
    std::optional<physcore::DVec3> axis;

    /// A hinge's least and greatest angle from the bind pose.
    std::optional<std::array<double, 2>> range;

    /// The half angles of a cone about the bone in the bind pose.
    std::optional<std::array<double, 2>> swing;
    std::optional<std::array<double, 2>> twist;

    /// N m.
    std::optional<double> friction;

    /// Globs of the bones whose bodies this one passes through.
    std::vector<std::string> ignore;
};

}  // namespace formats
