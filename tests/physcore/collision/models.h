#pragma once

#include "physcore/collision/contacts.h"
#include "physcore/math/random.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/shapes/shape.h"

#include <string>
#include <vector>

namespace tests {

using namespace physcore;

/// A convex piece or a triangle, as brute force sees it: the hull of some points, grown by a radius.
struct Piece {
    std::vector<DVec3> points;
    std::vector<std::pair<int, int>> edges;
    std::vector<DVec3> normals;
    double radius = 0;
    std::uint32_t sub_shape = 0;
    std::uint32_t triangle = kNoTriangle;
};

std::vector<Piece> pieces_of(const Shape& shape, const DTransform& pose);

/// All that a piece covers as it moves by `travel`.
Piece swept(const Piece& piece, DVec3 travel);
Piece moved(Piece piece, DVec3 travel);

/// The gap along a unit `normal` from A to B.
double gap_along(const Piece& a, const Piece& b, DVec3 normal);

/// The distance, or minus the depth, by trying every direction that any two features give.
double separation(const Piece& a, const Piece& b);
double separation(const Piece& piece, DVec3 point);

enum class Kind { kSphere, kCapsule, kBox, kHull, kSliver, kCompound, kMesh };
std::string name_of(Kind kind);

/// Reaches about `size` from its origin.
Shape random_shape(Kind kind, Random& random, double size);

/// A third of them are turned by right angles and placed on a grid, so that faces and edges are parallel or coincide.
DTransform random_pose(Random& random, double spread);

/// A square of `cells` by `cells` quads in the plane y = 0, about the origin.
MeshGeometry flat_grid(float half_size, int cells);
Shape mesh_shape(const MeshGeometry& geometry, std::vector<SurfaceMaterial> materials = {});
Shape hull_shape(const std::vector<Vec3>& points);

std::vector<collision::Manifold> contacts_of(const Shape& a, const DTransform& pose_a, const Shape& b,
                                             const DTransform& pose_b, float margin);

}  // namespace tests
