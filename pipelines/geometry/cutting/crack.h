#pragma once

#include "pipelines/geometry/mesh.h"

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace pipelines::cutting {

/// Metres.
struct Roughness {
    /// The farthest that the crack strays from its plane. 0 is flat.
    double amplitude = 0;

    /// Of the broadest bumps.
    double wavelength = 0;

    /// The side of the lattice's triangles.
    double cell = 0;
};

/// A surface to cut along: a plane, raised by noise at the nodes of a lattice of equilateral triangles and flat within
/// each. Being flat in pieces, it can be cut along exactly. So the outline stays on the art, nothing pokes out, and
/// both sides mate however each is divided later.
struct Crack {
    /// On the plane. The axes are orthonormal and right-handed.
    DVec3 origin;
    DVec3 u_axis;
    DVec3 v_axis;
    DVec3 normal;

    Roughness roughness;
    std::uint64_t seed = 0;

    /// It is flat outside these and near their borders, so that cracks which end on each other meet in a line.
    std::vector<DPlane> limits;

    [[nodiscard]] double height(DVec3 point) const { return dot(point - origin, normal); }
    [[nodiscard]] DPlane below() const { return {normal, dot(normal, origin)}; }

    /// Lattice coordinates in x and y, whose axes are 120 degrees apart, and the height above the plane in z.
    [[nodiscard]] DVec3 to_lattice(DVec3 point) const;
    [[nodiscard]] DVec3 from_lattice(DVec3 place) const;
};

/// `normal` is a unit vector. The seed also turns and shifts the lattice, so that no art lines up with it.
[[nodiscard]] Crack make_crack(DVec3 point, DVec3 normal, const Roughness& roughness = {}, std::uint64_t seed = 0);

/// The heights of a rough crack, worked out as they are needed.
class Relief {
public:
    explicit Relief(const Crack& crack) : crack_(crack) {}

    [[nodiscard]] double at_node(std::int64_t x, std::int64_t y);

    /// At the lattice coordinates of `place`.
    [[nodiscard]] double at(DVec3 place);

    /// For shading: toward the side above, and continuous across the lattice.
    [[nodiscard]] DVec3 smooth_normal(DVec3 point);

    /// For shading a coarse crack: one for each triangle of the lattice, tilted beyond its true slope, which stands in
    /// for the bumps that the lattice is too coarse to hold.
    [[nodiscard]] DVec3 chipped_normal(DVec3 point);

private:
    const Crack& crack_;
    std::unordered_map<std::uint64_t, double> nodes_;
};

}  // namespace pipelines::cutting
