#include "tests/physcore/collision/models.h"

#include "physcore/shapes/polytope.h"

#include <algorithm>

namespace tests {
namespace {

Piece hull_piece(const ConvexHull& hull) {
    Piece piece;
    for (const Vec3 vertex : hull.vertices) piece.points.push_back(to_double(vertex));
    for (std::size_t index = 0; index < hull.planes.size(); ++index) {
        piece.normals.push_back(to_double(hull.planes[index].normal));
        int tail = hull.face(index).back();
        for (const int head : hull.face(index)) {
            if (tail < head) piece.edges.emplace_back(tail, head);
            tail = head;
        }
    }
    return piece;
}

std::vector<Piece> local_pieces(const Shape& shape) {
    if (shape.sphere()) return {{.points = {{}}, .radius = shape.sphere()->radius}};
    if (const Capsule* capsule = shape.capsule()) {
        const DVec3 end{0, capsule->half_height, 0};
        return {{.points = {-end, end}, .edges = {{0, 1}}, .radius = capsule->radius}};
    }
    if (shape.box()) return {hull_piece(box_hull(shape.box()->half_extents))};
    if (shape.hull()) return {hull_piece(*shape.hull())};
    std::vector<Piece> pieces;
    if (shape.mesh()) {
        const MeshGeometry geometry = shape.mesh()->geometry();
        for (const auto& triangle : geometry.triangles) {
            const auto at = [&](int corner) { return to_double(geometry.vertices[triangle[corner]]); };
            pieces.push_back({.points = {at(0), at(1), at(2)},
                              .edges = {{0, 1}, {1, 2}, {2, 0}},
                              .normals = {cross(at(1) - at(0), at(2) - at(0))},
                              .triangle = static_cast<std::uint32_t>(pieces.size())});
        }
    }
    for (std::uint32_t index = 0; index < shape.children().size(); ++index) {
        const CompoundChild& child = shape.children()[index];
        for (Piece& piece : pieces_of(child.shape, to_double(child.transform))) {
            piece.sub_shape = index;
            pieces.push_back(std::move(piece));
        }
    }
    return pieces;
}

std::pair<double, double> extent(const Piece& piece, DVec3 axis) {
    double low = 1e300, high = -1e300;
    for (const DVec3& point : piece.points) {
        const double along = point.x * axis.x + point.y * axis.y + point.z * axis.z;
        low = along < low ? along : low;
        high = along > high ? along : high;
    }
    return {low - piece.radius, high + piece.radius};
}

Shape random_hull(Random& random, DVec3 stretch) {
    std::vector<Vec3> points(8);
    const DVec3 shift = multiply(random.in_cube(0.2), stretch);
    for (Vec3& point : points) point = to_float(shift + multiply(random.direction(), stretch));
    return hull_shape(points);
}

}  // namespace

std::vector<Piece> pieces_of(const Shape& shape, const DTransform& pose) {
    std::vector<Piece> pieces = local_pieces(shape);
    for (Piece& piece : pieces) {
        for (DVec3& point : piece.points) point = pose * point;
        for (DVec3& normal : piece.normals) normal = rotate(pose.rotation, normal);
    }
    return pieces;
}

Piece moved(Piece piece, DVec3 travel) {
    for (DVec3& point : piece.points) point += travel;
    return piece;
}

Piece swept(const Piece& piece, DVec3 travel) {
    Piece whole = piece;
    const int count = static_cast<int>(piece.points.size());
    for (int i = 0; i < count; ++i) {
        whole.points.push_back(piece.points[i] + travel);
        whole.edges.emplace_back(i, i + count);
    }
    for (const auto& [tail, head] : piece.edges) {
        whole.edges.emplace_back(tail + count, head + count);
        whole.normals.push_back(cross(piece.points[head] - piece.points[tail], travel));
    }
    return whole;
}

double gap_along(const Piece& a, const Piece& b, DVec3 normal) {
    return extent(b, normal).first - extent(a, normal).second;
}

double separation(const Piece& a, const Piece& b) {
    // Centre lines that cross have no direction between them.
    double best = a.normals.empty() && b.normals.empty() ? -a.radius - b.radius : -1e300;
    const auto offer = [&](DVec3 direction) {
        const DVec3 axis = normalize(direction);
        if (axis == DVec3{}) return;
        const auto [low_a, high_a] = extent(a, axis);
        const auto [low_b, high_b] = extent(b, axis);
        best = std::max({best, low_b - high_a, low_a - high_b});
    };
    const auto along = [](const Piece& piece, std::pair<int, int> edge) {
        return piece.points[edge.second] - piece.points[edge.first];
    };
    for (const DVec3 normal : a.normals) offer(normal);
    for (const DVec3 normal : b.normals) offer(normal);
    for (const auto& own : a.edges) {
        for (const auto& other : b.edges) offer(cross(along(a, own), along(b, other)));
    }
    if (best == -1e300) best = -a.radius - b.radius;
    if (best < -a.radius - b.radius - 1e-9) return best;

    for (const auto& [own, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
        for (const DVec3 point : own->points) {
            offer(point - other->points[0]);
            for (const auto& edge : other->edges) {
                const DVec3 from_tail = point - other->points[edge.first], line = along(*other, edge);
                offer(from_tail - line * std::clamp(dot(from_tail, line) / length_squared(line), 0.0, 1.0));
            }
        }
    }
    return best;
}

double separation(const Piece& piece, DVec3 point) { return separation(piece, Piece{.points = {point}}); }

std::string name_of(Kind kind) {
    return std::array{"Sphere", "Capsule", "Box", "Hull", "Sliver", "Compound", "Mesh"}[static_cast<int>(kind)];
}

Shape random_shape(Kind kind, Random& random, double size) {
    // Eighths, so that sizes often tie with the grid of `random_pose`.
    const auto extent = [&] { return static_cast<float>(size * (1 + random.below(6)) / 8); };
    switch (kind) {
        case Kind::kSphere:
            return make_shape(Sphere{extent()}).value();
        case Kind::kCapsule:
            return make_shape(Capsule{extent() / 2, extent()}).value();
        case Kind::kBox:
            return make_shape(Box{{extent(), extent(), extent()}}).value();
        case Kind::kHull:
            return random_hull(random, DVec3{1, 0.8, 0.7} * size);
        case Kind::kSliver:
            return random_hull(random, DVec3{1, 0.02, random.below(2) == 0 ? 0.03 : 1} * size);
        case Kind::kCompound: {
            std::vector<CompoundChild> children;
            for (const Kind part : {Kind::kCapsule, Kind::kBox, Kind::kSphere}) {
                children.push_back({random_shape(part, random, size / 2), to_float(random_pose(random, size / 2))});
            }
            return make_shape(children).value();
        }
        case Kind::kMesh:
            break;
    }
    MeshGeometry geometry = flat_grid(static_cast<float>(size), 1);
    if (random.below(2) == 0) {
        for (Vec3& vertex : geometry.vertices) vertex += to_float(random.in_cube(size / 2));
    }
    return mesh_shape(geometry);
}

DTransform random_pose(Random& random, double spread) {
    if (random.below(3) != 0) return {random.in_cube(spread), random.rotation()};
    DTransform pose;
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 about;
        about[axis] = 1;
        pose.rotation = pose.rotation * axis_angle(about, random.below(4) * trig::kPi / 2);
        pose.position[axis] = spread * (random.below(5) - 2.0) / 2;
    }
    return pose;
}

MeshGeometry flat_grid(float half_size, int cells) {
    MeshGeometry geometry;
    const auto at = [&](int step) {
        return half_size * static_cast<float>(2 * step - cells) / static_cast<float>(cells);
    };
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const auto here = static_cast<std::uint32_t>(geometry.vertices.size());
            geometry.vertices.push_back({at(column), 0, at(row)});
            if (row == cells || column == cells) continue;
            const std::uint32_t below = here + cells + 1;
            geometry.triangles.push_back({here, below, here + 1});
            geometry.triangles.push_back({here + 1, below, below + 1});
        }
    }
    return geometry;
}

Shape mesh_shape(const MeshGeometry& geometry, std::vector<SurfaceMaterial> materials) {
    return make_shape(TriangleMesh::build(geometry).value(), std::move(materials)).value();
}

Shape hull_shape(const std::vector<Vec3>& points) { return make_shape(build_convex_hull(points).value()).value(); }

std::vector<collision::Manifold> contacts_of(const Shape& a, const DTransform& pose_a, const Shape& b,
                                             const DTransform& pose_b, float margin) {
    collision::ContactCache cache;
    std::vector<collision::Manifold> manifolds;
    collision::find_contacts(a, pose_a, b, pose_b, margin, cache, manifolds);
    return manifolds;
}

}  // namespace tests
