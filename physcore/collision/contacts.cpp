#include "physcore/collision/contacts.h"

#include "physcore/collision/convex_contact.h"
#include "physcore/collision/leaf.h"
#include "physcore/collision/mesh_contact.h"

namespace physcore::collision {
namespace {

/// Appends the manifolds of two leaves, with points about `origin`. Returns their clearance.
float collide_leaves(const Leaf& a, const Leaf& b, DVec3 origin, float margin, PairMemory& memory,
                     std::vector<Manifold>& manifolds) {
    const bool in_order = goes_first(a.shape, b.shape);
    const Leaf& first = in_order ? a : b;
    const Leaf& second = in_order ? b : a;
    const auto append = [&](const Patch& patch, std::uint32_t triangle, const SurfaceMaterial* second_material) {
        const Frame frame{to_matrix(to_float(first.pose.rotation)), to_float(first.pose.position - origin)};
        const Vec3 normal = frame.rotation * patch.normal;
        Manifold& manifold = manifolds.emplace_back();
        manifold.normal = in_order ? normal : -normal;
        for (const PatchPoint& point : patch.points()) {
            const Vec3 midway = frame * point.core + normal * (first.shape.capsule.radius + 0.5f * point.separation);
            manifold.points[manifold.point_count++] = {midway, point.separation};
        }
        manifold.sub_shape_a = a.index;
        manifold.sub_shape_b = b.index;
        manifold.triangle = triangle;
        manifold.material_a = in_order ? first.material : second_material;
        manifold.material_b = in_order ? second_material : first.material;
    };

    const DFrame frame = relative_frame(first.pose, second.pose);
    if (second.shape.has_mesh) {
        mesh_patches(first.shape, second.shape, frame, margin, memory,
                     [&](const Patch& patch, std::uint32_t triangle, std::uint16_t material) {
                         append(patch, triangle, second.material_of(material));
                     });
        return 0;
    }
    const Patch patch = convex_patch(first.shape, second.shape, frame, margin, memory);
    if (patch.count > 0) append(patch, kNoTriangle, second.material);
    return patch.clearance;
}

/// Patches with one normal, as on a level floor, have no seam between them.
bool share_a_normal(std::span<const Manifold> manifolds) {
    return std::ranges::all_of(manifolds, [&](const Manifold& manifold) {
        return length_squared(manifold.normal - manifolds[0].normal) < 2e-11f;
    });
}

void collide_compounds(const ShapeData& a, const DTransform& pose_a, const ShapeData& b, const DTransform& pose_b,
                       float margin, std::vector<PairMemory>& memories, std::vector<Manifold>& manifolds) {
    // This tick's memories go after the last tick's, which are then dropped.
    const auto key = [](const PairMemory& memory) { return std::pair{memory.sub_shape_a, memory.sub_shape_b}; };
    const std::ptrdiff_t old_count = std::ssize(memories);
    for_leaf_pairs(a, pose_a, b, pose_b, margin, [&](const Leaf& of_a, const Leaf& of_b) {
        PairMemory memory{of_a.index, of_b.index};
        const auto old = std::span(memories).first(old_count);
        const auto found = std::ranges::lower_bound(old, key(memory), {}, key);
        if (found != old.end() && key(*found) == key(memory)) memory = *found;
        collide_leaves(of_a, of_b, pose_a.position, margin, memory, manifolds);
        if (memory.known) memories.push_back(memory);
        return true;
    });
    memories.erase(memories.begin(), memories.begin() + old_count);
    std::ranges::sort(memories, {}, key);
}

}  // namespace

float find_contacts(const Shape& a, const DTransform& pose_a, const Shape& b, const DTransform& pose_b, float margin,
                    ContactCache& cache, std::vector<Manifold>& manifolds) {
    PHYSCORE_PREFETCH(&cache);
    const ShapeData& data_a = a.data();
    const ShapeData& data_b = b.data();
    const std::ptrdiff_t first = std::ssize(manifolds);
    float clearance = 0;
    if (data_a.type == ShapeType::kCompound || data_b.type == ShapeType::kCompound) {
        collide_compounds(data_a, pose_a, data_b, pose_b, margin, cache.children, manifolds);
    } else if (!data_a.has_mesh || !data_b.has_mesh) {
        clearance =
            collide_leaves({data_a, pose_a}, {data_b, pose_b}, pose_a.position, margin, cache.single, manifolds);
    }
    if (std::ssize(manifolds) - first < 2) return clearance;

    const std::span<Manifold> found = std::span(manifolds).subspan(first);
    if (share_a_normal(found)) return 0;
    if (!data_b.is_convex()) smooth_seams(a, pose_a, std::array{GroundContact{&b, pose_b, false, found}});
    if (!data_a.is_convex()) smooth_seams(b, pose_b, std::array{GroundContact{&a, pose_a, true, found}});
    const auto is_empty = [](const Manifold& manifold) { return manifold.point_count == 0; };
    manifolds.erase(std::remove_if(manifolds.begin() + first, manifolds.end(), is_empty), manifolds.end());
    return 0;
}

}  // namespace physcore::collision
