#include "physcore/collision/convex_sweep.h"
#include "physcore/collision/overlap.h"
#include "physcore/collision/search_range.h"

namespace physcore::collision {
namespace {

/// Sweeps a convex leaf against any leaf.
class LeafSweep {
public:
    LeafSweep(const Leaf& mover, DVec3 direction, const Leaf& target)
        : mover_(mover),
          target_(target),
          direction_(direction),
          local_direction_(unrotate(target.pose.rotation, direction)),
          start_(relative_frame(target.pose, mover.pose)),
          sweep_(mover.shape, start_, local_direction_, target.shape) {}

    /// `report` must hand each hit on to `range`.
    void run(const SearchRange& range, FunctionRef<void(const Hit&)> report) {
        if (target_.shape.has_mesh) {
            run_on_mesh(range, report);
        } else if (const std::optional<Impact> impact = sweep_.against(target_.shape, range.limit())) {
            const auto hit = impact->at_start ? blocking(overlap_convex(mover_, target_)) : hit_from(*impact);
            if (hit) report(*hit);
        }
    }

private:
    void run_on_mesh(const SearchRange& range, FunctionRef<void(const Hit&)> report) {
        const ShapeData& shape = mover_.shape;
        const double lead = lead_up_to(target_.shape.bounds, start_.position, local_direction_, shape.bounding_radius);
        const auto slack = static_cast<float>(sweep_.graze());
        MeshSweep path{.box = shape.placed_bounds(start_.rotation, start_.position + local_direction_ * lead, slack),
                       .direction = to_float(local_direction_),
                       .max_distance = range.limit_after(lead)};
        if (shape.is_round()) {
            path.half_axis = to_float(start_.rotation.y) * shape.capsule.half_height;
            path.radius = shape.capsule.radius + slack;
        }
        const auto visit = [&](const MeshTriangle& triangle) {
            const std::optional<Impact> impact = sweep_.against(triangle, range.limit());
            if (!impact) return kKeepSearching;
            auto hit = impact->at_start ? blocking(overlap_triangle(mover_, target_, triangle)) : hit_from(*impact);
            if (!hit) return kKeepSearching;
            hit->triangle = triangle.source;
            hit->material = target_.material_of(triangle.material);
            report(*hit);
            return range.limit_after(lead);
        };
        if (shape.is_round()) {
            target_.shape.mesh->sweep(path, visit);
            return;
        }
        // The triangle in the way of a hull's centre is quick to test, and its hit rules most others out, so they wait.
        std::array<MeshTriangle, 8> waiting;
        std::size_t count = 0;
        target_.shape.mesh->sweep(path, [&](const MeshTriangle& triangle) {
            if (count == waiting.size() || sweep_.heads_for(triangle)) return visit(triangle);
            waiting[count++] = triangle;
            return kKeepSearching;
        });
        for (std::size_t index = 0; index < count && range.is_open(); ++index) visit(waiting[index]);
    }

    [[nodiscard]] std::optional<Hit> hit_from(const Impact& impact) const {
        return Hit{.distance = static_cast<float>(impact.distance),
                   .position = target_.pose * impact.position,
                   .normal = to_float(rotate(target_.pose.rotation, impact.normal)),
                   .sub_shape = target_.index,
                   .query_sub_shape = mover_.index,
                   .material = target_.material};
    }

    /// Keeps an overlap at the start, unless it is a mere touch that the mover leaves or slides along.
    [[nodiscard]] std::optional<Hit> blocking(const std::optional<Hit>& overlap) const {
        if (!overlap) return {};
        const bool enters = dot(to_double(overlap->normal), direction_) < -1e-5;
        return overlap->depth > sweep_.graze() || enters ? overlap : std::nullopt;
    }

    const Leaf& mover_;
    const Leaf& target_;
    DVec3 direction_;
    DVec3 local_direction_;
    DFrame start_;
    ConvexSweep sweep_;
};

void sweep_leaves(const Leaf& mover, DVec3 direction, const Leaf& target, SearchRange& range) {
    if (mover.shape.is_convex()) {
        LeafSweep(mover, direction, target).run(range, [&](const Hit& hit) { range.report(hit); });
    } else if (target.shape.is_convex()) {
        LeafSweep(target, -direction, mover).run(range, [&](const Hit& opposite) {
            Hit hit = reversed(opposite, target);
            hit.position += direction * double{hit.distance};
            range.report(hit);
        });
    }
}

}  // namespace

bool sweep(const Shape& shape, const DTransform& pose, Vec3 direction, float max_distance, const Shape& target,
           const DTransform& target_pose, HitCallback on_hit) {
    SearchRange range(max_distance, on_hit);
    const DVec3 along = to_double(direction);
    for (std::uint32_t index = 0; index < leaf_count(shape.data()) && range.is_open(); ++index) {
        const Leaf mover = leaf_of(shape.data(), pose, index);
        const auto visit = [&](const Leaf& leaf) { sweep_leaves(mover, along, leaf, range); };
        if (target.type() != ShapeType::kCompound) {
            visit({target.data(), target_pose});
            continue;
        }
        const DFrame frame = relative_frame(target_pose, mover.pose);
        const Aabb box = mover.shape.placed_bounds(frame.rotation, {}, 0);
        range.for_leaves_along(target.data(), target_pose, frame.position + to_double(box.center()), box.size() * 0.5f,
                               unrotate(target_pose.rotation, along), visit);
    }
    return range.is_open();
}

}  // namespace physcore::collision
