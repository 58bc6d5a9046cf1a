#pragma once

#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <vector>

/// Art that we make ourselves, for the demo and the tests. Metres and degrees; +Y is up.
namespace testdata {

using physcore::DVec3;

/// Triangles run anticlockwise seen from outside.
struct Mesh {
    std::vector<DVec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct Point {
    double x = 0;
    double y = 0;
};

[[nodiscard]] Mesh box(DVec3 size, DVec3 center = {});

/// A simple anticlockwise polygon in XY, from `-depth / 2` to `depth / 2` along Z.
[[nodiscard]] Mesh extrude(const std::vector<Point>& outline, double depth);

/// Turns a profile of (radius, height) about Y. It starts at the bottom and runs up the outside. An end whose radius
/// is not 0 stays open.
[[nodiscard]] Mesh lathe(const std::vector<Point>& profile, int segments = 24);

[[nodiscard]] Mesh sphere(double radius, int segments = 24);

/// Stands on the origin.
[[nodiscard]] Mesh cylinder(double radius, double height, int segments = 24);

/// A closed round bar along a path in XY.
[[nodiscard]] Mesh tube(const std::vector<Point>& path, double radius, int segments = 12);

/// The `steps + 1` points of an arc, its angles measured anticlockwise from +X.
[[nodiscard]] std::vector<Point> arc(Point center, double radius, double from, double to, int steps);

[[nodiscard]] Mesh moved(Mesh mesh, DVec3 offset);
[[nodiscard]] Mesh turned(Mesh mesh, DVec3 axis, double degrees);

/// The factor is positive.
[[nodiscard]] Mesh scaled(Mesh mesh, double factor);

/// Inside out.
[[nodiscard]] Mesh flipped(Mesh mesh);

/// Side by side in one mesh. Nothing is welded or cut.
[[nodiscard]] Mesh merged(const std::vector<Mesh>& meshes);

}  // namespace testdata
