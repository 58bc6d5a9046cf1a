#include "physcore/mesh/triangle_mesh.h"
#include "physcore/shapes/shape_data.h"

#include <string>

namespace physcore {
namespace {

bool is_size(float value) { return value >= kMinShapeSize && value <= kMaxShapeSize; }
bool is_offset(Vec3 value) { return is_finite(value) && max_component(abs(value)) <= kMaxShapeSize; }

tl::unexpected<Error> bad_size(const std::string& what) { return fail(what + " must be from 1e-6 m to 1e7 m"); }

Shape share(ShapeData data) { return Shape(std::make_shared<const ShapeData>(std::move(data))); }

ShapeData round_data(ShapeType type, const Capsule& capsule) {
    ShapeData data{.type = type,
                   .bounding_radius = capsule.radius + capsule.half_height,
                   .inner_radius = capsule.radius,
                   .sphere = {capsule.radius},
                   .capsule = capsule};
    data.bounds = data.turned_bounds(Mat3::identity());
    return data;
}

ShapeData polytope_data(ShapeType type, ConvexHull hull, Vec3 center) {
    ShapeData data{.type = type};
    for (const Vec3 vertex : hull.vertices) {
        data.bounds.add(vertex);
        data.bounding_radius = std::max(data.bounding_radius, length(vertex));
    }
    data.tables = std::make_unique<const PolytopeTables>(std::move(hull), center);
    data.inner_radius = std::min(data.polytope().inner_radius, kMaxShapeSize);
    return data;
}

float farthest_corner(const Aabb& box) { return length(max(abs(box.low), abs(box.high))); }

Result<> check_child(const CompoundChild& child) {
    if (!child.shape) return fail("the shape is empty");
    if (!is_offset(child.transform.position)) return fail("the position must be finite and within 1e7 m");
    const float size = dot(child.transform.rotation, child.transform.rotation);
    if (!(std::abs(size - 1) < 0.01f)) return fail("the rotation must be a unit quaternion");
    return child.material ? check_material(*child.material) : Result<>{};
}

void append_flattened(CompoundChild child, std::vector<CompoundChild>& leaves) {
    // One that is already unit to rounding is kept, so that a saved compound loads with the same bits.
    Quat& rotation = child.transform.rotation;
    if (std::abs(dot(rotation, rotation) - 1) > 5e-7f) rotation = normalize(rotation);
    if (child.shape.type() != ShapeType::kCompound) {
        leaves.push_back(std::move(child));
        return;
    }
    for (const CompoundChild& inner : child.shape.children()) {
        append_flattened(
            {inner.shape, child.transform * inner.transform, inner.material ? inner.material : child.material}, leaves);
    }
}

}  // namespace

Result<> check_material(const SurfaceMaterial& material) {
    if (!std::isfinite(material.friction) || material.friction < 0)
        return fail("the friction must be finite and at least 0");
    if (!(material.restitution >= 0 && material.restitution <= 1)) return fail("the restitution must be from 0 to 1");
    if (std::max(material.friction_combine, material.restitution_combine) > Combine::kProduct) {
        return fail("the rule for combining materials is unknown");
    }
    return {};
}

Result<Shape> make_shape(const Sphere& sphere) {
    if (!is_size(sphere.radius)) return bad_size("a sphere's radius");
    return share(round_data(ShapeType::kSphere, {sphere.radius, 0}));
}

Result<Shape> make_shape(const Capsule& capsule) {
    if (!is_size(capsule.radius)) return bad_size("a capsule's radius");
    if (!(capsule.half_height >= 0 && capsule.half_height <= kMaxShapeSize)) {
        return fail("a capsule's half height must be from 0 to 1e7 m");
    }
    return share(round_data(ShapeType::kCapsule, capsule));
}

Result<Shape> make_shape(const Box& box) {
    const Vec3 half = box.half_extents;
    if (!is_size(half.x) || !is_size(half.y) || !is_size(half.z)) return bad_size("a box's half extents");
    ShapeData data = polytope_data(ShapeType::kBox, box_hull(half), {});
    data.box = box;
    return share(std::move(data));
}

Result<Shape> make_shape(ConvexHull hull) {
    if (const Result<> checked = check_convex_hull(hull); !checked) return fail(checked.error());
    if (!std::ranges::all_of(hull.vertices, is_offset))
        return fail("a hull's vertices must be within 1e7 m of its origin");
    const Moments moments = hull_moments(hull);
    if (!(moments.volume > 0)) return fail("a hull must have volume");
    ShapeData data = polytope_data(ShapeType::kHull, std::move(hull), to_float(moments.center));
    if (data.size() < kMinShapeSize) return bad_size("a hull's radius");
    return share(std::move(data));
}

Result<Shape> make_shape(TriangleMesh mesh, std::vector<SurfaceMaterial> materials) {
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (const Result<> checked = check_material(materials[i]); !checked) {
            return fail("material " + std::to_string(i) + ": " + checked.error().message);
        }
    }
    const Aabb bounds = mesh.bounds();
    return share({.type = ShapeType::kMesh,
                  .has_mesh = true,
                  .bounds = bounds,
                  .bounding_radius = farthest_corner(bounds),
                  .mesh = std::make_shared<const TriangleMesh>(std::move(mesh)),
                  .materials = std::move(materials)});
}

Result<Shape> make_shape(std::vector<CompoundChild> children) {
    if (children.empty()) return fail("a compound needs at least one child");
    ShapeData data{.type = ShapeType::kCompound, .inner_radius = kMaxShapeSize};
    for (std::size_t i = 0; i < children.size(); ++i) {
        if (const Result<> checked = check_child(children[i]); !checked) {
            return fail("child " + std::to_string(i) + ": " + checked.error().message);
        }
        append_flattened(std::move(children[i]), data.children);
    }

    std::vector<Aabb> boxes;
    for (const CompoundChild& child : data.children) {
        const Aabb box = child.shape.bounds(child.transform);
        const float reach = length(child.transform.position) + child.shape.bounding_radius();
        // Rounding must not let a query pass a child by.
        boxes.push_back(box.grown(1e-6f * reach));
        data.bounds.add(box);
        data.bounding_radius = std::max(data.bounding_radius, std::min(reach, farthest_corner(box)));
        data.inner_radius = std::min(data.inner_radius, child.shape.inner_radius());
        data.has_mesh = data.has_mesh || child.shape.has_mesh();
    }
    data.tree = ChildTree(boxes);
    return share(std::move(data));
}

}  // namespace physcore
