#pragma once

#include "physcore/mesh/triangle_store.h"

namespace physcore {

enum class Closure : std::uint8_t {
    kOpen,
    /// An even number of triangles meet at every edge, but their windings disagree.
    kClosed,
    /// As many run one way along each edge as the other.
    kClosedAndOriented,
};

/// The sides of an edge, placed as in `EdgeFlags` for edge 0.
inline constexpr unsigned kFrontSide = 1;
inline constexpr unsigned kBackSide = 8;
inline constexpr unsigned kBothSides = kFrontSide | kBackSide;

/// An edge of a triangle, about which neighbouring surfaces turn.
class Hinge {
public:
    /// The triangle is (start, end, apex). `flat_slope` is the tangent of the angle that counts as flat.
    Hinge(DVec3 start, DVec3 end, DVec3 apex, double flat_slope)
        : start_(start),
          normal_(cross(end - start, apex - start)),
          inward_(cross(normal_, end - start)),
          length_squared_(length_squared(end - start)),
          scale_(length_squared(inward_)),
          flat_slope_squared_(flat_slope * flat_slope) {}

    [[nodiscard]] bool is_wider_than(double width) const {
        return length_squared(normal_) > width * width * length_squared_;
    }

    struct Neighbour {
        /// Those from which it hides the edge.
        unsigned sides = 0;

        /// Whether it carries the surface on, bending by 40 degrees at most.
        bool is_smooth = false;
    };

    /// For a surface that runs from the edge to `point`. One that is narrower than `least_width`, or that doubles the
    /// triangle, hides nothing.
    [[nodiscard]] Neighbour meet(DVec3 point, double least_width) const {
        // The cosine and the squared sine of the angle between the two surfaces, at one scale.
        const double cosine = dot(inward_, point - start_);
        const double rise = dot(normal_, point - start_);
        const double sine_squared = rise * rise * length_squared_;
        const bool is_wide = cosine * cosine + sine_squared > least_width * least_width * scale_;

        const bool is_level = sine_squared <= flat_slope_squared_ * (cosine * cosine);
        const unsigned if_level = kBothSides * (cosine < 0);
        const unsigned if_bent = kBackSide - (kBackSide - kFrontSide) * (rise > 0);
        const bool is_smooth = sine_squared < -0.7 * cosine * std::abs(cosine);
        return {(if_level * is_level + if_bent * !is_level) * is_wide, is_smooth && is_wide};
    }

private:
    DVec3 start_;
    DVec3 normal_;

    /// Across the edge, toward the apex. Its squared length is `scale_`.
    DVec3 inward_;
    double length_squared_;
    double scale_;
    double flat_slope_squared_;
};

/// One edge as two triangles use it, each as 3 x triangle + edge. The two are equal if there is only one.
using Seam = std::array<std::uint32_t, 2>;

struct SharedEdges {
    EdgeFlags flags;
    Closure closure = Closure::kOpen;

    /// Active edges that are open or sharp, so that another surface may lie flush with them.
    std::vector<Seam> possible_seams;
};

/// Classifies each edge by the triangles that share both its vertices. The geometry must be welded.
[[nodiscard]] SharedEdges classify_shared_edges(const MeshGeometry& geometry, double flat_slope, Executor* executor);

struct MeshData;

/// Clears the flags of edges that other triangles hide along their whole length without sharing their vertices:
/// T-junctions, boxes set side by side, a ramp that ends on a floor. The mesh must have a BVH.
void close_seams(const MeshGeometry& geometry, const MeshData& mesh, double flat_slope, Executor* executor,
                 SharedEdges& edges);

}  // namespace physcore
