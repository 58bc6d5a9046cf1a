#include "physcore/collision/contacts.h"
#include "physcore/collision/leaf.h"
#include "physcore/collision/seam.h"
#include "physcore/collision/triangle.h"

#include <memory_resource>
#include <tuple>

namespace physcore::collision {
namespace {

/// A manifold as the mover sees it: the mover is A, and points are about its position along the world's axes.
struct Entry {
    Manifold* manifold = nullptr;
    const GroundContact* contact = nullptr;
    std::uint32_t mover_leaf = 0;
    std::uint32_t order = 0;
    float separation = 0;
    Patch patch;
};

const ShapeData& leaf_shape(const ShapeData* shape, std::uint32_t index) {
    return shape->children.empty() ? *shape : shape->children[index].shape.data();
}

class Smoother {
public:
    Smoother(const ShapeData& mover, DVec3 position) : mover_(mover), position_(position) {}

    [[nodiscard]] Entry read(Manifold& manifold, const GroundContact& contact, std::uint32_t order) const {
        Entry entry{&manifold, &contact, contact.ground_is_a ? manifold.sub_shape_b : manifold.sub_shape_a, order};
        entry.patch.normal = contact.ground_is_a ? -manifold.normal : manifold.normal;
        for (const ContactPoint& point : std::span(manifold.points).first(manifold.point_count)) {
            entry.patch.add({point.position - core_to_point(entry, point.separation), point.separation});
        }
        entry.separation = entry.patch.separation();
        return entry;
    }

    /// Smooths the entries of one convex leaf, which are in order of depth.
    void smooth(std::span<Entry> entries) const {
        const ShapeData& convex = leaf_shape(&mover_, entries[0].mover_leaf);
        if (!convex.is_convex()) return;
        for (Entry& entry : entries) {
            const float tolerance = Seam::tolerance_for(convex, entry.contact->ground->data());
            for (const Entry& floor : entries) {
                if (entry.patch.count == 0 || floor.separation > entry.separation + tolerance) break;
                if (&floor == &entry || floor.patch.count == 0) continue;
                // Of two that nearly agree and are about as deep, the deeper keeps its normal.
                if (&floor > &entry && dot(floor.patch.normal, entry.patch.normal) > 0.99f) continue;
                const Seam seam(floor.patch, convex, tolerance);
                if (!seam.may_be_ghost(entry.patch)) continue;
                smooth_against_ground(seam, entry, convex, tolerance);
                write(entry);
            }
        }
    }

private:
    [[nodiscard]] Vec3 core_to_point(const Entry& entry, float separation) const {
        const Vec3 origin =
            entry.contact->ground_is_a ? to_float(position_ - entry.contact->ground_pose.position) : Vec3{};
        return origin + entry.patch.normal * (leaf_shape(&mover_, entry.mover_leaf).capsule.radius + 0.5f * separation);
    }

    void write(const Entry& entry) const {
        Manifold& manifold = *entry.manifold;
        manifold.point_count = 0;
        if (entry.patch.count > 0)
            manifold.normal = entry.contact->ground_is_a ? -entry.patch.normal : entry.patch.normal;
        for (const PatchPoint& point : entry.patch.points()) {
            manifold.points[manifold.point_count++] = {point.core + core_to_point(entry, point.separation),
                                                       point.separation};
        }
    }

    void smooth_against_ground(const Seam& seam, Entry& entry, const ShapeData& convex, float tolerance) const {
        const Manifold& manifold = *entry.manifold;
        const GroundContact& contact = *entry.contact;
        const Leaf ground = leaf_of(contact.ground->data(), contact.ground_pose,
                                    contact.ground_is_a ? manifold.sub_shape_a : manifold.sub_shape_b);
        if (ground.shape.is_round()) return;
        const DFrame frame{to_matrix(ground.pose.rotation), ground.pose.position - position_};
        if (ground.shape.is_convex()) {
            seam.smooth(entry.patch, ground.shape.polytope(), narrow(frame));
            return;
        }
        // Merging and turning have moved the points off their triangles a little.
        Aabb box;
        for (const PatchPoint& point : entry.patch.points()) {
            const Vec3 touch = to_float(frame.unplace(to_double(entry.patch.on_b(point, convex.capsule.radius))));
            box.add(Aabb{touch, touch}.grown(tolerance + 0.3f * (convex.capsule.radius + std::abs(point.separation))));
        }
        ground.shape.mesh->overlap(box, [&](const MeshTriangle& found) {
            if (found.source != manifold.triangle) return true;
            const Triangle triangle =
                place_triangle(found, frame, to_float(frame * to_double(box.center())), convex.size() + box.diagonal());
            seam.smooth(entry.patch, TrianglePolytope(triangle).view(), {});
            return false;
        });
    }

    const ShapeData& mover_;
    DVec3 position_;
};

}  // namespace

void smooth_seams(const Shape& shape, const DTransform& pose, std::span<const GroundContact> contacts) {
    std::array<std::byte, 8192> room;
    std::pmr::monotonic_buffer_resource arena(room.data(), room.size(), std::pmr::new_delete_resource());
    std::pmr::vector<Entry> entries(&arena);
    entries.reserve(32);

    const Smoother smoother(shape.data(), pose.position);
    for (const GroundContact& contact : contacts) {
        for (Manifold& manifold : contact.manifolds) {
            if (manifold.point_count == 0) continue;
            entries.push_back(smoother.read(manifold, contact, static_cast<std::uint32_t>(entries.size())));
        }
    }
    std::ranges::sort(entries, {},
                      [](const Entry& entry) { return std::tuple{entry.mover_leaf, entry.separation, entry.order}; });
    for (auto first = entries.begin(); first != entries.end();) {
        const auto last = std::find_if(first, entries.end(),
                                       [&](const Entry& entry) { return entry.mover_leaf != first->mover_leaf; });
        if (last - first > 1) smoother.smooth({first, last});
        first = last;
    }
}

}  // namespace physcore::collision
