#pragma once

#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/geometry/solid/solid.h"

#include <optional>

namespace pipelines::cutting {

/// The room that a solid would have in it if it were hollow: a box, or a shape turned on a lathe.
struct Cavity {
    struct Ring {
        double height = 0;

        /// Along x. Along y it is `aspect` times as much.
        double radius = 0;
    };

    /// Of its own frame, which is right-handed. The lathe turns about z.
    DVec3 origin;
    DMat3 axes;

    /// Round the rings, if it has any.
    DAabb box;

    /// From the lowest up. None for a box.
    std::vector<Ring> rings;
    double aspect = 1;

    /// Whether it is crossed by surfaces that lie buried in the solid, such as those of a barrel's hoops.
    bool is_crossed = false;

    [[nodiscard]] DVec3 place(DVec3 local) const { return origin + axes * local; }
};

/// The largest that leaves about `wall` metres of matter everywhere. Nothing when it would take little away, as in art
/// that is hollow already. `matter` is how its volume is spread.
[[nodiscard]] std::optional<Cavity> find_cavity(const Solid& solid, const Spread& matter, double wall);

}  // namespace pipelines::cutting
