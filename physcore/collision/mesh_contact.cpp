#include "physcore/collision/mesh_contact.h"

#include "physcore/collision/closest_points.h"
#include "physcore/collision/seam.h"
#include "physcore/collision/triangle_contact.h"

#include <memory_resource>
#include <optional>
#include <tuple>

namespace physcore::collision {
namespace {

/// Patches within 2.5 degrees of each other are merged.
constexpr float kSameDirection = 0.999f;

/// On rough ground, once there are `kFewGroups`, the rest merge within 15 degrees.
constexpr float kSimilarDirection = 0.966f;
constexpr int kFewGroups = 4;
constexpr int kMaxGroups = 12;

struct Touch {
    Patch patch;
    float separation = 0;
    const Triangle* triangle = nullptr;
    bool on_flat_edge = false;
};

struct Group {
    const Touch* deepest;
    PatchBuilder builder;
    int members = 0;
};
using Groups = FixedVector<Group, kMaxGroups>;

/// Triangles have no inside, so a shape whose centre has been pressed through one would be pushed on out of the far
/// side. This remembers where the centre last was on the proper side.
class Passage {
public:
    Passage(const ShapeData& convex, const DFrame& mesh_in_convex, float margin, const PairMemory& memory)
        : center_(convex.center()), anchor_(center_), nudge_(1e-3f * convex.size()) {
        if (!memory.known) return;
        const Vec3 anchor = to_float(mesh_in_convex * to_double(memory.hint));
        if (distance(anchor, center_) <= 2 * convex.size() + margin) anchor_ = anchor;
    }

    [[nodiscard]] Vec3 anchor() const { return anchor_; }

    /// Finds the first triangle between the anchor and the centre.
    void search(std::span<const Triangle> triangles) {
        float first = kFar;
        for (const Triangle& triangle : triangles) {
            if (!straddles(triangle)) continue;
            const float before = triangle.height_of(anchor_);
            const float share = before / (before - triangle.height_of(center_));
            if (share >= first || edges_beyond(lerp(anchor_, center_, share), triangle.corners, triangle.normal) != 0)
                continue;
            first = share;
            crossed_ = &triangle;
        }
    }

    /// The side that the triangle must push toward, if the centre went through it or a neighbour like it.
    [[nodiscard]] std::optional<int> forced_side(const Triangle& triangle) const {
        if (crossed_ == nullptr || !straddles(triangle) || std::abs(dot(triangle.normal, crossed_->normal)) < 0.7f)
            return {};
        return triangle.height_of(anchor_) >= 0 ? 0 : 1;
    }

    [[nodiscard]] Vec3 next_anchor() const {
        if (crossed_ == nullptr) return center_;
        const float height = crossed_->height_of(anchor_) >= 0 ? nudge_ : -nudge_;
        return center_ + crossed_->normal * (height - crossed_->height_of(center_));
    }

private:
    [[nodiscard]] bool straddles(const Triangle& triangle) const {
        return (triangle.height_of(anchor_) >= 0) != (triangle.height_of(center_) >= 0);
    }

    Vec3 center_;
    Vec3 anchor_;
    float nudge_;
    const Triangle* crossed_ = nullptr;
};

/// Gives a patch on a flat edge the face's normal, unless a real contact already bears out its own.
void turn_to_face(const Groups& groups, Touch& touch, const ShapeData& convex, float margin, float tolerance) {
    bool covered = false;
    for (const Group& group : groups) {
        if (dot(group.deepest->patch.normal, touch.patch.normal) > kSameDirection) return;
        covered = covered || group.deepest->separation <= touch.separation + tolerance;
    }
    const int side = touch.triangle->height_of(convex.center()) >= 0 ? 0 : 1;
    const Patch on_face = triangle_face_patch(convex, *touch.triangle, side, margin);
    const float separation = on_face.separation();
    if (touch.separation > 0 && separation < 0) {
        touch.patch = {};
        return;
    }
    // The neighbour takes what is not over this face, but an overlap is never left without a contact. And a face that
    // asks for far more than the edge did, such as a wall that ends in the floor, is not what the shape rests on.
    if (on_face.count == 0 && touch.separation < 0 && !covered) return;
    if (separation < std::min(touch.separation, 0.0f) - 0.5f * convex.inner_radius) return;
    touch.patch = on_face;
    touch.separation = separation;
}

void smooth_against(const Groups& groups, Touch& touch, const ShapeData& convex, float tolerance) {
    for (const Group& group : groups) {
        if (touch.patch.count == 0) return;
        if (group.deepest->separation > touch.separation + tolerance) continue;
        const Seam seam(group.deepest->patch, convex, tolerance);
        if (!seam.may_be_ghost(touch.patch)) continue;
        seam.smooth(touch.patch, TrianglePolytope(*touch.triangle).view(), {});
    }
}

void add_to_group(Groups& groups, const Touch& touch, const ShapeData& convex, bool by_material) {
    Group* home = nullptr;
    float best = groups.size() < kFewGroups ? kSameDirection : kSimilarDirection;
    for (Group& group : groups) {
        const float cosine = dot(group.deepest->patch.normal, touch.patch.normal);
        if (cosine <= best || (by_material && group.deepest->triangle->material != touch.triangle->material)) continue;
        home = &group;
        best = cosine;
    }
    if (home == nullptr) {
        if (groups.full()) return;
        home = &groups.emplace_back();
        home->deepest = &touch;
        home->builder.start(touch.patch.normal, convex.size());
    }
    ++home->members;
    for (const PatchPoint& point : touch.patch.points()) home->builder.add(point);
}

}  // namespace

void mesh_patches(const ShapeData& convex, const ShapeData& mesh, const DFrame& mesh_in_convex, float margin,
                  PairMemory& memory, MeshPatchCallback report) {
    // Enough for all but dense scans, which spill onto the heap.
    std::array<std::byte, 16384> room;
    std::pmr::monotonic_buffer_resource arena(room.data(), room.size(), std::pmr::new_delete_resource());
    std::pmr::vector<Triangle> triangles(&arena);
    triangles.reserve(64);

    Passage passage(convex, mesh_in_convex, margin, memory);
    const DFrame convex_in_mesh = mesh_in_convex.inverse();
    Aabb box = convex.placed_bounds(convex_in_mesh.rotation, convex_in_mesh.position, margin);
    box.add(to_float(convex_in_mesh * to_double(passage.anchor())));
    const float reach = convex.size() + margin + distance(passage.anchor(), convex.center());
    mesh.mesh->overlap(box, [&](const MeshTriangle& found) {
        const Triangle triangle = place_triangle(found, mesh_in_convex, convex.center(), reach);
        if (triangle.normal != Vec3{}) triangles.push_back(triangle);
        return true;
    });
    passage.search(triangles);
    memory.hint = to_float(convex_in_mesh * to_double(passage.next_anchor()));
    memory.known = true;

    std::pmr::vector<Touch> touches(&arena);
    touches.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        const std::optional<int> side = passage.forced_side(triangle);
        const Patch patch =
            side ? triangle_face_patch(convex, triangle, *side, margin) : triangle_patch(convex, triangle, margin);
        if (patch.count > 0)
            touches.push_back({patch, patch.separation(), &triangle, is_on_flat_edge(patch, triangle)});
    }
    std::ranges::sort(touches, {}, [](const Touch& touch) {
        return std::tuple{touch.on_flat_edge, touch.separation, touch.triangle->source};
    });

    Groups groups;
    const float tolerance = Seam::tolerance_for(convex, mesh);
    for (Touch& touch : touches) {
        if (touch.on_flat_edge) turn_to_face(groups, touch, convex, margin, tolerance);
        smooth_against(groups, touch, convex, tolerance);
        if (touch.patch.count > 0) add_to_group(groups, touch, convex, !mesh.materials.empty());
    }
    for (const Group& group : groups) {
        report(group.members > 1 ? group.builder.reduce() : group.deepest->patch, group.deepest->triangle->source,
               group.deepest->triangle->material);
    }
}

}  // namespace physcore::collision
