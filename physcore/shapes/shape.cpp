#include "physcore/shapes/shape.h"

#include "physcore/shapes/shape_data.h"

namespace physcore {

ShapeType Shape::type() const { return data_->type; }
const Sphere* Shape::sphere() const { return type() == ShapeType::kSphere ? &data_->sphere : nullptr; }
const Capsule* Shape::capsule() const { return type() == ShapeType::kCapsule ? &data_->capsule : nullptr; }
const Box* Shape::box() const { return type() == ShapeType::kBox ? &data_->box : nullptr; }
const ConvexHull* Shape::hull() const { return type() == ShapeType::kHull ? &data_->tables->hull() : nullptr; }
const TriangleMesh* Shape::mesh() const { return data_->mesh.get(); }
std::span<const CompoundChild> Shape::children() const { return data_->children; }
bool Shape::has_mesh() const { return data_->has_mesh; }
const Aabb& Shape::bounds() const { return data_->bounds; }
float Shape::bounding_radius() const { return data_->bounding_radius; }
float Shape::inner_radius() const { return data_->inner_radius; }

Aabb Shape::bounds(const Transform& pose) const {
    const Aabb turned = data_->turned_bounds(to_matrix(pose.rotation));
    return {turned.low + pose.position, turned.high + pose.position};
}

Aabb ShapeData::turned_bounds(const Mat3& rotation) const {
    if (is_round()) {
        const Vec3 end = abs(rotation.y) * capsule.half_height;
        return Aabb{-end, end}.grown(capsule.radius);
    }
    if (type == ShapeType::kHull) {
        const Mat3 rows = transpose(rotation);
        const Vec3x4 row_x = Vec3x4::all(rows.x), row_y = Vec3x4::all(rows.y), row_z = Vec3x4::all(rows.z);
        Vec3x4 low = Vec3x4::all(Aabb{}.low), high = Vec3x4::all(Aabb{}.high);
        for (const Vec3x4& block : polytope().packed_vertices) {
            const Vec3x4 turned{dot(block, row_x), dot(block, row_y), dot(block, row_z)};
            low = {min(low.x, turned.x), min(low.y, turned.y), min(low.z, turned.z)};
            high = {max(high.x, turned.x), max(high.y, turned.y), max(high.z, turned.z)};
        }
        return {{-largest(-low.x), -largest(-low.y), -largest(-low.z)},
                {largest(high.x), largest(high.y), largest(high.z)}};
    }
    const Vec3 middle = rotation * bounds.center();
    const Vec3 half = Mat3{abs(rotation.x), abs(rotation.y), abs(rotation.z)} * (bounds.size() * 0.5f);
    const Vec3 ball{bounding_radius, bounding_radius, bounding_radius};
    // Rounding can leave a speck of a mesh wholly outside the ball, which must not make its box empty.
    const auto within_ball = [&](Vec3 corner) { return min(max(corner, -ball), ball); };
    return {within_ball(middle - half), within_ball(middle + half)};
}

Aabb ShapeData::placed_bounds(const DMat3& rotation, DVec3 position, float margin) const {
    const Aabb turned = turned_bounds(to_float(rotation));
    const Vec3 shift = to_float(position);
    return Aabb{turned.low + shift, turned.high + shift}.grown(margin +
                                                               5e-7f * (bounding_radius + max_component(abs(shift))));
}

}  // namespace physcore
