#include "pipelines/geometry/fit/polytope.h"

#include <algorithm>

namespace pipelines {
namespace {

using physcore::ConvexHull;

void add_face(Polytope& polytope, Triangle corners, DVec3 normal) {
    polytope.faces.push_back({corners, normal, dot(normal, polytope.vertices[corners[0]])});
}

Polytope from_hull(const ConvexHull& hull) {
    Polytope polytope;
    for (const physcore::Vec3& vertex : hull.vertices) polytope.vertices.push_back(to_double(vertex));
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        const auto corners = hull.face(face);
        for (std::size_t corner = 2; corner < corners.size(); ++corner) {
            polytope.faces.push_back({{corners[0], corners[corner - 1], corners[corner]},
                                      to_double(hull.planes[face].normal),
                                      hull.planes[face].offset});
        }
    }
    return polytope;
}

Polytope from_box(DVec3 half) {
    Polytope polytope;
    for (int corner = 0; corner < 8; ++corner) {
        polytope.vertices.push_back({(corner & 1) != 0 ? half.x : -half.x, (corner & 2) != 0 ? half.y : -half.y,
                                     (corner & 4) != 0 ? half.z : -half.z});
    }
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint32_t w = 1U << axis, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
        DVec3 normal;
        normal[axis] = 1;
        add_face(polytope, {w, w + u, w + u + v}, normal);
        add_face(polytope, {w, w + u + v, w + v}, normal);
        add_face(polytope, {0, u + v, u}, -normal);
        add_face(polytope, {0, v, u + v}, -normal);
    }
    return polytope;
}

Polytope from_capsule(double radius, double half_height, int segments) {
    namespace trig = physcore::trig;
    const double step = 2 * trig::kPi / segments;
    std::vector<DVec3> circle;
    circle.reserve(segments);
    for (int index = 0; index < segments; ++index)
        circle.push_back({trig::cos(step * index), 0, trig::sin(step * index)});
    std::vector<DVec3> points{{0, half_height + radius, 0}, {0, -half_height - radius, 0}};
    for (int ring = 0; ring < segments / 4; ++ring) {
        const DVec3 up{0, half_height + radius * circle[ring].z, 0};
        for (const DVec3& direction : circle) {
            points.push_back(direction * (radius * circle[ring].x) + up);
            points.push_back(direction * (radius * circle[ring].x) - up);
        }
    }
    physcore::ConvexHullBuilder builder;
    builder.wrap(points);
    Polytope polytope;
    polytope.assign(builder, points);
    return polytope;
}

Polytope in_own_frame(const ConvexShape& shape, int segments) {
    if (const auto* hull = std::get_if<ConvexHull>(&shape.geometry)) return from_hull(*hull);
    if (const auto* box = std::get_if<physcore::Box>(&shape.geometry)) return from_box(to_double(box->half_extents));
    if (const auto* ball = std::get_if<physcore::Sphere>(&shape.geometry))
        return from_capsule(ball->radius, 0, segments);
    const auto& capsule = std::get<physcore::Capsule>(shape.geometry);
    return from_capsule(capsule.radius, capsule.half_height, segments);
}

}  // namespace

void Polytope::assign(const physcore::ConvexHullBuilder& builder, std::span<const DVec3> points) {
    vertices.resize(builder.vertices().size());
    faces.resize(builder.faces().size());
    bounds = {};
    for (std::size_t index = 0; index < vertices.size(); ++index) {
        vertices[index] = points[builder.vertices()[index]];
        bounds.add(vertices[index]);
    }
    for (std::size_t index = 0; index < faces.size(); ++index) {
        const auto& face = builder.faces()[index];
        const auto& [a, b, c] = face.corners;
        faces[index] = {
            {builder.vertex_index(a), builder.vertex_index(b), builder.vertex_index(c)}, face.normal, face.offset};
    }
}

void Polytope::wrap(physcore::ConvexHullBuilder& builder, std::span<const DVec3> points, double trace,
                    std::size_t max_vertices) {
    if (builder.wrap(points, max_vertices) && min_component(builder.extents()) > trace / 2) {
        assign(builder, points);
        return;
    }
    std::vector<DVec3> padded(points.begin(), points.end());
    for (int axis = 0; axis < 3; ++axis) {
        if (builder.extents()[axis] > trace) continue;
        const DVec3 direction = builder.axes()[axis];
        const DVec3 step = direction * (direction.y < 0 ? -trace : trace);
        for (std::size_t point = padded.size(); point-- > 0;) padded.push_back(padded[point] + step);
    }
    builder.wrap(padded, max_vertices);
    assign(builder, padded);
}

double Polytope::volume() const {
    double sum = 0;
    for (const Face& face : faces) sum += dot(area_vector(corners(face)), vertices[face.corners[0]] - vertices[0]);
    return sum / 3;
}

bool Polytope::contains(DVec3 point) const {
    return bounds.contains(point) &&
           std::ranges::all_of(faces, [&](const Face& face) { return dot(face.normal, point) <= face.offset; });
}

SurfacePoint Polytope::closest_point(DVec3 point) const {
    SurfacePoint best{point, 0, 0};
    double best_squared = TriangleTree::kNoLimit;
    for (std::uint32_t index = 0; index < faces.size(); ++index) {
        const Face& face = faces[index];
        if (dot(face.normal, point) <= face.offset) continue;
        const DVec3 position = closest_on_triangle(point, corners(face));
        if (const double squared = length_squared(point - position); squared < best_squared) {
            best_squared = squared;
            best = {position, 0, index};
            // Straight above a face, nothing else is nearer.
            const double height = dot(face.normal, point) - face.offset;
            if (squared <= height * height * (1 + 1e-4)) break;
        }
    }
    best.distance = distance(point, best.position);
    return best;
}

bool Polytope::is_within(DVec3 point, double reach) const {
    if (!bounds.grown(reach).contains(point)) return false;
    const Face* highest = nullptr;
    double height = 0;
    for (const Face& face : faces) {
        if (const double above = dot(face.normal, point) - face.offset; above > height) {
            if (above > reach) return false;
            height = above;
            highest = &face;
        }
    }
    if (highest == nullptr) return true;
    const auto [a, b, c] = corners(*highest);
    return length_squared(point - closest_on_triangle(point, {a, b, c})) <= reach * reach ||
           closest_point(point).distance <= reach;
}

Polytope to_polytope(const ConvexShape& shape, int segments) {
    Polytope polytope = in_own_frame(shape, segments);
    physcore::DTransform pose = to_double(shape.transform);
    pose.rotation = normalize(pose.rotation);
    polytope.bounds = {};
    for (DVec3& vertex : polytope.vertices) {
        vertex = pose * vertex;
        polytope.bounds.add(vertex);
    }
    for (Polytope::Face& face : polytope.faces) {
        face.normal = rotate(pose.rotation, face.normal);
        face.offset += dot(face.normal, pose.position);
    }
    return polytope;
}

}  // namespace pipelines
