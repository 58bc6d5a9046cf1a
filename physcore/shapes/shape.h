#pragma once

#include "physcore/math/aabb.h"
#include "physcore/math/transform.h"
#include "physcore/result.h"
#include "physcore/shapes/convex_hull.h"
#include "physcore/shapes/primitives.h"
#include "physcore/shapes/surface_material.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace physcore {

class TriangleMesh;
struct CompoundChild;
struct ShapeData;

enum class ShapeType : std::uint8_t { kSphere, kCapsule, kBox, kHull, kMesh, kCompound };

/// Stands for the source triangle of a hit or contact that is not on a mesh.
inline constexpr std::uint32_t kNoTriangle = 0xffffffffU;

/// The range of a shape's radii and half extents, and of the offsets within it. Metres.
inline constexpr float kMinShapeSize = 1e-6f;
inline constexpr float kMaxShapeSize = 1e7f;

/// Collision geometry, made by `make_shape`. It never changes and copies share it, so any number of bodies,
/// compounds and threads can use one shape.
class Shape {
public:
    /// An empty handle, which can only be tested, compared or assigned to.
    Shape() = default;
    explicit Shape(std::shared_ptr<const ShapeData> data) : data_(std::move(data)) {}

    explicit operator bool() const { return data_ != nullptr; }

    /// True for copies of one shape.
    friend bool operator==(const Shape&, const Shape&) = default;

    [[nodiscard]] ShapeType type() const;

    /// Each is null unless the shape is of that type.
    [[nodiscard]] const Sphere* sphere() const;
    [[nodiscard]] const Capsule* capsule() const;
    [[nodiscard]] const Box* box() const;
    [[nodiscard]] const ConvexHull* hull() const;
    [[nodiscard]] const TriangleMesh* mesh() const;

    /// Empty unless the shape is a compound. Hits and contacts name a sub-shape by its index here.
    [[nodiscard]] std::span<const CompoundChild> children() const;

    /// Whether it is a mesh or holds one. Such a shape has no mass, and does not collide with another like it.
    [[nodiscard]] bool has_mesh() const;

    /// In its own frame.
    [[nodiscard]] const Aabb& bounds() const;

    /// Holds the shape when it is placed at `pose`.
    [[nodiscard]] Aabb bounds(const Transform& pose) const;

    /// No point is farther than this from the shape's origin.
    [[nodiscard]] float bounding_radius() const;

    /// The radius of a ball that fits inside; for a compound, inside its thinnest child. 0 for a mesh.
    [[nodiscard]] float inner_radius() const;

    /// For physcore's own use.
    [[nodiscard]] const ShapeData& data() const { return *data_; }

private:
    std::shared_ptr<const ShapeData> data_;
};

struct CompoundChild {
    Shape shape;

    /// Places the child in the compound.
    Transform transform;

    /// Replaces the body's material. A mesh's own materials come first.
    std::optional<SurfaceMaterial> material;
};

/// Each fails when a size is not finite or is outside `kMinShapeSize` to `kMaxShapeSize`.
/// A capsule's half height may be 0.
[[nodiscard]] Result<Shape> make_shape(const Sphere& sphere);
[[nodiscard]] Result<Shape> make_shape(const Capsule& capsule);
[[nodiscard]] Result<Shape> make_shape(const Box& box);

/// Fails when `check_convex_hull` does.
[[nodiscard]] Result<Shape> make_shape(ConvexHull hull);

/// A surface that collides from both sides. Each triangle's material index picks from `materials`; a triangle whose
/// index is past the end has the material of its compound child or body.
[[nodiscard]] Result<Shape> make_shape(TriangleMesh mesh, std::vector<SurfaceMaterial> materials = {});

/// Joins shapes rigidly; thousands are fine. A child that is itself a compound is replaced by its children, in order.
/// Fails when there is no child, or one is empty or has a bad transform or material.
[[nodiscard]] Result<Shape> make_shape(std::vector<CompoundChild> children);

/// Fails when the friction or restitution is out of range.
[[nodiscard]] Result<> check_material(const SurfaceMaterial& material);

}  // namespace physcore
