#include "physcore/character/surroundings.h"

#include "physcore/collision/leaf.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/simd/flatten.h"

#include <algorithm>

namespace physcore::character {
namespace {

/// Where the spare lanes of a block lie. Its square is finite.
constexpr float kNowhere = 1e18f;

/// Bounds the memory of the regions that are kept, at about 50 MB.
constexpr std::size_t kMostKeptObstacles = 250'000;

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
    if (world_ != &world) use_avx2_ = uses_avx2(world.def.simd);
    world_ = &world;
    if (region_.box.empty() || most_regions_ > 0) return;
    find_bodies();
    const auto is_unchanged = [&](std::uint32_t index, const Source& source) {
        const dynamics::RigidBody& body = world.bodies[index];
        return world.bodies.id(index) == source.body && body.pose == source.pose && body.def.shape == source.shape &&
               body.motion == source.motion;
    };
    if (!std::ranges::equal(bodies_, sources_, is_unchanged)) {
        region_ = {};
        ground_ = {};
    }
}

void Surroundings::find_bodies() {
    const dynamics::WorldState& world = *world_;
    const QueryFilter& filter = def.filter;
    bodies_.clear();
    world.broad_phase->overlap(rounded_box_, [&](ProxyId index) {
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

PHYSCORE_FLATTEN PHYSCORE_OUT_OF_LINE std::span<const std::uint32_t> Surroundings::find_obstacles(DVec3 from, DVec3 to,
                                                                                                  double outer_margin) {
    const double reach = build.radius + 2 * build.skin;
    DAabb axis{min(from, to), max(from, to)};
    axis.low.y += build.radius;
    axis.high.y += build.radius + build.axis;
    if (const DAabb box = axis.grown(reach); !region_.box.contains(box.low) || !region_.box.contains(box.high)) {
        cover(box);
        const DVec3 size = region_.box.size();
        margin_ = 2 * build.slop + 1e-6 * (size.x + size.y + size.z);
    }
    const DVec3 center{from.x, from.y + (build.radius + build.axis / 2), from.z};
    const CapsulePath path{.center = to_float(center - region_.box.low),
                           .motion = to_float(to - from),
                           .half_axis = static_cast<float>(build.axis / 2),
                           .reach = static_cast<float>(reach),
                           .outer = static_cast<float>(build.radius + margin_ + outer_margin),
                           .inner = static_cast<float>(build.radius - margin_)};
    const std::span blocks = std::span(blocks_).subspan(region_.first_block, region_.block_count);
    return {found_.data(), filter_obstacles(blocks, path, found_.data(), use_avx2_)};
}

PHYSCORE_FLATTEN std::optional<Touch> Surroundings::rest_on(const Touch& ground, DVec3 foot) {
    if (ground.part.triangle == kNoTriangle || ground.body == carrier) return {};
    const auto is_ground = [&](const Obstacle& other) {
        return other.part.triangle == ground.part.triangle && other.part.sub_shape == ground.part.sub_shape &&
               other.body == ground.body;
    };
    if (!is_ground(ground_)) {
        const std::span near = find_obstacles(foot, foot, 2 * build.skin);
        const auto found = std::ranges::find_if(near, [&](std::uint32_t index) { return is_ground(obstacle(index)); });
        if (found == near.end()) return {};
        ground_ = obstacle(*found);
    }
    const DVec3 normal = ground_.normal.y < 0 ? -ground_.normal : ground_.normal;
    DVec3 base{foot.x, foot.y + build.radius, foot.z};
    const double gap = dot(normal, base - ground_.corners[0]) - build.radius;
    if (normal.y < build.face_limit || gap < 0 || gap > build.skin + build.slop) return {};
    const double sunk = std::max(0.0, (gap - build.skin) / normal.y);
    base.y -= sunk;
    if (edges_beyond(base, ground_.corners, ground_.normal) != 0) return {};
    return make_touch(build, ground_, sunk, base - normal * (gap + build.radius - normal.y * sunk), normal);
}

bool Surroundings::has_surface_at(DVec3 foot, DVec3 point) {
    return std::ranges::any_of(find_obstacles(foot, foot, 2 * build.skin), [&](std::uint32_t index) {
        const Obstacle& near = obstacle(index);
        return near.radius == 0 && near.body != carrier &&
               std::abs(dot(near.normal, point - near.corners[0])) <= build.slop &&
               distance(closest_on_triangle(point, near.corners), point) <= build.slop;
    });
}

PHYSCORE_OUT_OF_LINE void Surroundings::cover(const DAabb& box) {
    // Room for a few strides, and for the steps up and down that they take.
    const DVec3 margin{0.6 * build.radius, build.step + 0.5 * build.radius, 0.6 * build.radius};
    if (kept_regions_.size() >= most_regions_ || obstacles_.size() > kMostKeptObstacles) {
        if (most_regions_ > 0) kept_regions_.clear();
        obstacles_.clear();
        blocks_.clear();
        solids_.clear();
    }
    if (most_regions_ == 0) {
        ground_ = {};

        // One who has walked out of the last region is likely to walk on.
        const DAabb& last = region_.box;
        const DVec3 ahead =
            last.overlaps(box) ? normalize(level_part(box.center() - last.center())) * build.radius : DVec3{};
        return gather({box.low - margin + min(ahead, ahead / 3.0), box.high + margin + max(ahead, ahead / 3.0)});
    }

    // The region for all feet in one box of a grid.
    const DVec3 pitch = DVec3{4, 4, 4} * build.radius;
    const DVec3 foot{box.center().x, box.low.y + build.radius, box.center().z};
    Place place;
    DVec3 corner;
    for (int axis = 0; axis < 3; ++axis) {
        place[axis] = static_cast<std::int64_t>(std::floor(foot[axis] / pitch[axis]));
        corner[axis] = static_cast<double>(place[axis]) * pitch[axis];
    }
    const DVec3 around = margin + DVec3{build.radius, build.radius, build.radius};
    const DAabb whole{corner - around, corner + pitch + around + kUp * build.axis};
    if (!whole.contains(box.low) || !whole.contains(box.high)) return gather({box.low - margin, box.high + margin});
    const auto [entry, is_new] = kept_regions_.try_emplace(place);
    if (is_new) {
        gather(whole);
        entry->second = region_;
    }
    region_ = entry->second;
}

void Surroundings::gather(const DAabb& box) {
    region_ = {
        .box = box, .first_obstacle = obstacles_.size(), .first_block = blocks_.size(), .first_solid = solids_.size()};
    rounded_box_ = round_outward(box);
    sources_.clear();
    find_bodies();
    for (const std::uint32_t index : bodies_) {
        const dynamics::RigidBody& body = world_->bodies[index];
        const BodyId id = world_->bodies.id(index);
        if (most_regions_ == 0) sources_.push_back({id, body.pose, body.def.shape, body.motion});
        const ShapeData& shape = body.def.shape.data();
        const auto add_child = [&](std::uint32_t child) {
            const collision::Leaf leaf = collision::leaf_of(shape, body.pose, child);
            add_leaf(leaf.shape, leaf.pose, {.body = id, .part = {child}, .motion = body.motion});
            return true;
        };
        if (shape.type == ShapeType::kCompound) {
            shape.tree.overlap(box_in_frame(region_.box, frame_of(body.pose)), add_child);
        } else {
            add_child(0);
        }
    }
    region_.block_count = blocks_.size() - region_.first_block;
    region_.solid_count = solids_.size() - region_.first_solid;
    found_.resize(std::max(found_.size(), ObstacleBlock::kWidth * region_.block_count));
}

void Surroundings::add_leaf(const ShapeData& shape, const DTransform& pose, Obstacle obstacle) {
    const collision::DFrame frame = frame_of(pose);
    if (shape.has_mesh) {
        shape.mesh->overlap(box_in_frame(region_.box, frame), [&](const MeshTriangle& triangle) {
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

PHYSCORE_FLATTEN void Surroundings::add_triangle(Obstacle& obstacle) {
    const auto& [a, b, c] = obstacle.corners;
    const DAabb bounds{min(a, min(b, c)), max(a, max(b, c))};
    if (!bounds.overlaps(region_.box)) return;
    const DVec3 area = cross(b - a, c - a);
    const double size = length(area);
    if (size == 0) return;
    obstacle.normal = area * (1 / size);
    add(obstacle, bounds);
}

void Surroundings::add(const Obstacle& obstacle, const DAabb& bounds) {
    const std::size_t lane = (obstacles_.size() - region_.first_obstacle) % ObstacleBlock::kWidth;
    if (lane == 0) blocks_.emplace_back().low[0].fill(kNowhere);
    ObstacleBlock& block = blocks_.back();
    const auto set = [&](auto& rows, DVec3 vector) {
        rows[0][lane] = static_cast<float>(vector.x);
        rows[1][lane] = static_cast<float>(vector.y);
        rows[2][lane] = static_cast<float>(vector.z);
    };
    set(block.low, bounds.low - region_.box.low);
    set(block.high, bounds.high - region_.box.low);
    set(block.face, obstacle.normal);
    block.face[3][lane] = static_cast<float>(dot(obstacle.normal, obstacle.corners[0] - region_.box.low));
    obstacles_.push_back(obstacle);
}

}  // namespace physcore::character
