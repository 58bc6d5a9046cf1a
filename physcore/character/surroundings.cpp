#include "physcore/character/surroundings.h"

#include "physcore/collision/leaf.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/mesh/triangle_mesh.h"

#include <algorithm>

namespace physcore::character {
namespace {

/// Where the spare lanes of a block lie. Its square is finite.
constexpr float kNowhere = 1e18f;

/// Holds `box` in the frame, with room for the rounding of floats there.
Aabb box_in_frame(const DAabb& box, const collision::DFrame& frame) {
    const DVec3 center = frame.unplace(box.center());
    const DVec3 half = box.size() * 0.5;
    const DMat3& axes = frame.rotation;
    const DVec3 reach{dot(abs(axes.x), half), dot(abs(axes.y), half), dot(abs(axes.z), half)};
    const DAabb grown = DAabb{center - reach, center + reach}.grown(1e-6 * max_component(abs(center) + reach));
    return {to_float(grown.low), to_float(grown.high)};
}

collision::DFrame frame_of(const DTransform& pose) { return {to_matrix(pose.rotation), pose.position}; }

}  // namespace

void Surroundings::enter(const dynamics::WorldState& world) {
    world_ = &world;
    if (region_.empty()) return;
    find_bodies();
    const auto is_unchanged = [&](std::uint32_t index, const Source& source) {
        const dynamics::RigidBody& body = world.bodies[index];
        return world.bodies.id(index) == source.body && body.pose == source.pose && body.def.shape == source.shape &&
               body.motion == source.motion;
    };
    if (!std::ranges::equal(bodies_, sources_, is_unchanged)) region_ = {};
}

void Surroundings::find_bodies() {
    const dynamics::WorldState& world = *world_;
    const QueryFilter& filter = def.filter;
    bodies_.clear();
    world.broad_phase->overlap(round_outward(region_), [&](ProxyId index) {
        const BodyDef& body = world.bodies[index].def;
        const BodyId id = world.bodies.id(index);
        const auto is_or_belongs_to = [&](BodyId other) { return other && (id == other || body.owner == other); };
        if (is_or_belongs_to(self) || is_or_belongs_to(filter.ignore) || (body.trigger && !filter.triggers))
            return true;
        if (filter.word && world.def.filter) {
            const dynamics::CallScope scope(world);
            if (!world.def.filter(*filter.word, body.filter)) return true;
        }
        bodies_.push_back(index);
        return true;
    });
    std::ranges::sort(bodies_);
}

void Surroundings::gather(const DAabb& box) {
    // Room for a few strides, and for the steps up and down that they take.
    const DVec3 margin{0.6 * build.radius, build.step + 0.5 * build.radius, 0.6 * build.radius};
    // One who has walked out of the last region is likely to walk on.
    const DVec3 ahead =
        region_.overlaps(box) ? normalize(level_part(box.center() - region_.center())) * build.radius : DVec3{};
    region_ = {box.low - margin + min(ahead, ahead / 3.0), box.high + margin + max(ahead, ahead / 3.0)};
    sources_.clear();
    obstacles_.clear();
    blocks_.clear();
    solids_.clear();
    find_bodies();
    for (const std::uint32_t index : bodies_) {
        const dynamics::RigidBody& body = world_->bodies[index];
        const BodyId id = world_->bodies.id(index);
        sources_.push_back({id, body.pose, body.def.shape, body.motion});
        const ShapeData& shape = body.def.shape.data();
        const auto add_child = [&](std::uint32_t child) {
            const collision::Leaf leaf = collision::leaf_of(shape, body.pose, child);
            add_leaf(leaf.shape, leaf.pose, {.body = id, .part = {child}, .motion = body.motion});
            return true;
        };
        if (shape.type == ShapeType::kCompound) {
            shape.tree.overlap(box_in_frame(region_, frame_of(body.pose)), add_child);
        } else {
            add_child(0);
        }
    }
}

void Surroundings::add_leaf(const ShapeData& shape, const DTransform& pose, Obstacle obstacle) {
    const collision::DFrame frame = frame_of(pose);
    if (shape.has_mesh) {
        shape.mesh->overlap(box_in_frame(region_, frame), [&](const MeshTriangle& triangle) {
            for (int k = 0; k < 3; ++k) obstacle.corners[k] = frame * to_double(triangle.corners[k]);
            obstacle.part.triangle = triangle.source;
            add_triangle(obstacle);
            return true;
        });
    } else if (shape.is_round()) {
        const DVec3 half_axis = frame.rotation.y * double{shape.capsule.half_height};
        obstacle.corners = {frame.position - half_axis, frame.position + half_axis};
        obstacle.radius = shape.capsule.radius;
        add(obstacle, DAabb{frame.position - abs(half_axis), frame.position + abs(half_axis)}.grown(obstacle.radius));
    } else {
        const Polytope& polytope = shape.polytope();
        solids_.push_back({&polytope, frame, obstacle});
        for (int face = 0; face < std::ssize(polytope.planes); ++face) {
            const std::span<const std::uint16_t> corners = polytope.face(face);
            const auto corner = [&](std::size_t k) { return frame * to_double(polytope.vertices[corners[k]]); };
            obstacle.corners = {corner(0), {}, corner(1)};
            for (std::size_t k = 2; k < corners.size(); ++k) {
                obstacle.corners[1] = obstacle.corners[2];
                obstacle.corners[2] = corner(k);
                add_triangle(obstacle);
            }
        }
    }
}

void Surroundings::add_triangle(Obstacle& obstacle) {
    const auto& [a, b, c] = obstacle.corners;
    const DAabb bounds{min(a, min(b, c)), max(a, max(b, c))};
    if (!bounds.overlaps(region_)) return;
    const DVec3 area = cross(b - a, c - a);
    const double size = length(area);
    if (size == 0) return;
    obstacle.normal = area * (1 / size);
    add(obstacle, bounds);
}

void Surroundings::add(const Obstacle& obstacle, const DAabb& bounds) {
    const std::size_t lane = obstacles_.size() % 4;
    if (lane == 0) blocks_.emplace_back()[0].fill(kNowhere);
    const Vec3 low = to_float(bounds.low - region_.low);
    const Vec3 high = to_float(bounds.high - region_.low);
    for (int axis = 0; axis < 3; ++axis) {
        blocks_.back()[axis][lane] = low[axis];
        blocks_.back()[3 + axis][lane] = high[axis];
    }
    obstacles_.push_back(obstacle);
}

}  // namespace physcore::character
