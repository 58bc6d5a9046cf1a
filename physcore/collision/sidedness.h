#pragma once

#include "physcore/collision/patch.h"
#include "physcore/collision/triangle.h"
#include "physcore/shapes/shape_data.h"

#include <optional>

namespace physcore::collision {

/// Triangles have no inside, so the shortest way out may lead a thin or deeply pressed shape on through the surface.
/// This tells which side the shape belongs on: that of an anchor, which follows its centre but never crosses a
/// triangle. All is in the convex shape's frame. Side 0 is a triangle's front and 1 its back.
class Sidedness {
public:
    /// `anchor` is the last tick's `next_anchor`, if any.
    Sidedness(const ShapeData& convex, std::optional<Vec3> anchor, float margin);

    [[nodiscard]] Vec3 anchor() const { return anchor_; }

    /// Call once, before the rest, with the triangles near the shape and the anchor.
    void survey(std::span<const Triangle> triangles);

    [[nodiscard]] int side_of(const Triangle& triangle) const;

    /// Whether the centre went through this triangle, or through a neighbour like it.
    [[nodiscard]] bool is_crossed(const Triangle& triangle) const;

    /// Whether the patch would push part of the shape to the far side of the surface that it lies on.
    [[nodiscard]] bool pushes_through(const Patch& patch, const Triangle& triangle) const;

    [[nodiscard]] Vec3 next_anchor() const;

private:
    [[nodiscard]] bool straddles(const Triangle& triangle) const;
    [[nodiscard]] bool continues_nearest(const Triangle& triangle) const;

    Vec3 center_;
    Vec3 anchor_;
    float inner_radius_;

    /// The first triangle between the anchor and the centre, and the nearest one that the anchor is squarely over.
    const Triangle* crossed_ = nullptr;
    const Triangle* nearest_ = nullptr;
};

}  // namespace physcore::collision
