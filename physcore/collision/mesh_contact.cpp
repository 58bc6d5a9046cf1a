#include "physcore/collision/mesh_contact.h"

#include "physcore/collision/seam.h"
#include "physcore/collision/sidedness.h"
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

/// Gives a patch on a flat edge the face's normal, unless a real contact already bears out its own.
void turn_to_face(const Groups& groups, Touch& touch, int side, const ShapeData& convex, float margin,
                  float tolerance) {
    bool covered = false;
    for (const Group& group : groups) {
        if (dot(group.deepest->patch.normal, touch.patch.normal) > kSameDirection) return;
        covered = covered || group.deepest->separation <= touch.separation + tolerance;
    }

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

    Sidedness sides(
        convex, memory.known ? std::optional(to_float(mesh_in_convex * to_double(memory.hint))) : std::nullopt, margin);
    const DFrame convex_in_mesh = mesh_in_convex.inverse();
    Aabb box = convex.placed_bounds(convex_in_mesh.rotation, convex_in_mesh.position, margin);
    box.add(to_float(convex_in_mesh * to_double(sides.anchor())));
    const float reach = convex.size() + margin + distance(sides.anchor(), convex.center());
    mesh.mesh->overlap(box, [&](const MeshTriangle& found) {
        const Triangle triangle = place_triangle(found, mesh_in_convex, convex.center(), reach);
        if (triangle.normal != Vec3{}) triangles.push_back(triangle);
        return true;
    });
    sides.survey(triangles);
    memory.hint = to_float(convex_in_mesh * to_double(sides.next_anchor()));
    memory.known = true;

    std::pmr::vector<Touch> touches(&arena);
    touches.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        const bool crossed = sides.is_crossed(triangle);
        Patch patch = crossed ? Patch{} : triangle_patch(convex, triangle, margin);
        if (crossed || sides.pushes_through(patch, triangle))
            patch = triangle_face_patch(convex, triangle, sides.side_of(triangle), margin);
        if (patch.count > 0)
            touches.push_back({patch, patch.separation(), &triangle, is_on_flat_edge(patch, triangle)});
    }
    std::ranges::sort(touches, {}, [](const Touch& touch) {
        return std::tuple{touch.on_flat_edge, touch.separation, touch.triangle->source};
    });

    Groups groups;
    const float tolerance = Seam::tolerance_for(convex, mesh);
    for (Touch& touch : touches) {
        if (touch.on_flat_edge) turn_to_face(groups, touch, sides.side_of(*touch.triangle), convex, margin, tolerance);
        smooth_against(groups, touch, convex, tolerance);
        if (touch.patch.count > 0) add_to_group(groups, touch, convex, !mesh.materials.empty());
    }
    for (const Group& group : groups) {
        report(group.members > 1 ? group.builder.reduce() : group.deepest->patch, group.deepest->triangle->source,
               group.deepest->triangle->material);
    }
}

}  // namespace physcore::collision
