#include "pipelines/kinds/destructible/cook/sight.h"

#include "physcore/math/random.h"

#include <algorithm>

namespace pipelines::destructible {
namespace {

using formats::PieceFace;

/// Shares of the diagonal: the start of a ray off a surface, and the gap within which two surfaces flicker.
constexpr double kRayStep = 2e-5;
constexpr double kFlickerGap = 2e-4;

/// From each of a face's seven points.
constexpr int kRaysPerPoint = 12;

/// A ray that has passed this many surfaces that do not stop it is taken to get out.
constexpr int kMostPassed = 12;

constexpr std::size_t kSamplesPerCap = 48;

/// A cap that faces upward by more than this cosine is seen by whoever walks past.
constexpr double kFacesUp = 0.5;

/// The least diagonal of art over that of its outline.
constexpr double kOutlinedSize = 0.7;

DVec3 unit_normal(const Corners& corners) { return normalize(area_vector(corners), DVec3{0, 1, 0}); }

}  // namespace

Sight::Sight(const DrawnArt& art, const TracedSolid& traced)
    : art_(art),
      traced_(traced),
      step_(kRayStep * traced.solid.bounds.diagonal()),
      bodies_(traced.solid.parts.size()),
      cap_faces_(traced.solid.surface.triangles.size(), PieceFace::kInner) {
    const Solid& solid = traced.solid;
    for (std::size_t index = 0; index < solid.parts.size(); ++index) {
        const SolidPart& part = solid.parts[index];
        bool& is_open = bodies_[part.body].is_open;
        double agreement = 0;
        for (std::uint32_t t = part.first_triangle; t < part.first_cap; ++t) {
            const std::uint32_t source = traced.sources[t];
            is_open = is_open || part.kind == PartKind::kSheet ||
                      art.material_of(source).alpha_mode != formats::AlphaMode::kOpaque;
            agreement += dot(area_vector(corners_of(solid.surface.positions, solid.surface.triangles[t])),
                             area_vector(art.corners(source)));
        }
        bodies_[index].is_turned = agreement < 0;
        for (std::uint32_t t = part.first_cap; t < part.end_triangle; ++t) caps_.push_back(t);
    }
    find_outlines();
    const bool has_more_art = art.mesh.triangles.size() > solid.surface.triangles.size();
    if (caps_.empty() && !has_more_art && std::ranges::none_of(bodies_, &Body::is_open)) return;

    Mesh all = art.mesh;
    for (const std::uint32_t cap : caps_)
        append(all, corners_of(solid.surface.positions, solid.surface.triangles[cap]),
               std::vector<Triangle>(1, {0, 1, 2}));
    tree_ = TriangleTree(all);
    // A cap that is left out bares those behind it.
    for (int round = 0; round < 2; ++round) {
        for (const SolidPart& part : solid.parts) judge_caps(part);
    }
}

void Sight::find_outlines() {
    const std::vector<SolidPart>& parts = traced_.solid.parts;
    DAabb plain;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (!bodies_[index].is_turned) plain.add(parts[index].bounds);
    }
    for (std::size_t index = 0; index < parts.size() && !plain.empty(); ++index) {
        const SolidPart& part = parts[index];
        if (!bodies_[index].is_turned || part.kind == PartKind::kSheet || part.kind == PartKind::kCavity) continue;
        if (art_.material_of(traced_.sources[part.first_triangle]).double_sided) continue;
        for (std::size_t other = 0; other < parts.size() && !bodies_[index].is_outline; ++other) {
            bodies_[index].is_outline = !bodies_[other].is_turned && part.bounds.contains(parts[other].bounds) &&
                                        parts[other].bounds.diagonal() > kOutlinedSize * part.bounds.diagonal();
        }
    }
}

void Sight::judge_caps(const SolidPart& part) {
    if (part.first_cap == part.end_triangle) return;
    const std::vector<Triangle>& triangles = traced_.solid.surface.triangles;
    DisjointSets holes(part.end_vertex - part.first_vertex);
    for (std::uint32_t t = part.first_cap; t < part.end_triangle; ++t) {
        for (const std::uint32_t vertex : triangles[t])
            holes.join(triangles[t][0] - part.first_vertex, vertex - part.first_vertex);
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_hole;
    for (std::uint32_t t = part.first_cap; t < part.end_triangle; ++t) {
        if (cap_faces_[t] == PieceFace::kInner) by_hole[holes.find(triangles[t][0] - part.first_vertex)].push_back(t);
    }
    for (const auto& [hole, cap] : by_hole) {
        const PieceFace face = bodies_[part.body].is_outline ? PieceFace::kClosing : judge_cap(cap);
        for (const std::uint32_t t : cap) cap_faces_[t] = face;
        bodies_[part.body].is_open = bodies_[part.body].is_open || face == PieceFace::kInSight;
    }
}

// Artists delete the faces that nobody sees, such as a bottom or a back, and a piece needs those once it tumbles. So a
// cap stays, unless it covers something that was meant to be seen.
PieceFace Sight::judge_cap(std::span<const std::uint32_t> triangles) const {
    const Solid& solid = traced_.solid;
    const double gap = kFlickerGap * solid.bounds.diagonal();
    const std::vector<SurfaceSample> samples = sample_triangles(solid.surface, triangles, kSamplesPerCap);
    std::size_t seen = 0, on_art = 0, over_art = 0;
    physcore::Random random(1);
    for (const auto& [triangle, point] : samples) {
        const DVec3 normal = unit_normal(corners_of(solid.surface.positions, solid.surface.triangles[triangle]));
        const DVec3 outside = point + normal * gap;
        if (!escapes(outside, normal) && !escapes(outside, normalize(normal + random.direction() * 0.9))) continue;
        ++seen;
        bool is_on_art = false;
        tree_.for_each_in_box(DAabb{point, point}.grown(gap), [&](std::uint32_t other, const Corners& corners) {
            is_on_art = is_on_art || (other < art_.materials.size() && dot(unit_normal(corners), normal) > 0.99 &&
                                      distance(closest_on_triangle(point, corners), point) < gap);
        });
        on_art += is_on_art ? 1 : 0;
        const std::optional<SurfacePoint> behind = tree_.cast_ray(point - normal * gap, -normal);
        if (is_on_art || !behind || behind->triangle >= art_.materials.size()) continue;
        const std::uint32_t source = behind->triangle;
        const bool faces_out = dot(area_vector(art_.corners(source)), normal) > 0;
        const bool is_lined = art_.material_of(source).double_sided || twin_of(source) != kNoIndex;
        const bool is_meant = is_lined ? normal.y > kFacesUp || (faces_out && normal.y > -kFacesUp)
                                       : faces_out && !bodies_[solid.part_of[triangle]].is_turned;
        over_art += is_meant || art_.is_clear(source, behind->position) ? 1 : 0;
    }
    if (on_art > 0 && on_art == samples.size()) return PieceFace::kClosing;
    return 16 * on_art > samples.size() || 2 * over_art > seen ? PieceFace::kInSight : PieceFace::kInner;
}

bool Sight::escapes(DVec3 origin, DVec3 direction) const {
    for (int passed = 0; passed < kMostPassed; ++passed) {
        const std::optional<SurfacePoint> hit = tree_.cast_ray(origin, direction);
        if (!hit) break;
        if (hit->triangle >= art_.materials.size()) {
            if (cap_faces_[caps_[hit->triangle - art_.materials.size()]] == PieceFace::kInner) return false;
        } else if (!art_.is_clear(hit->triangle, hit->position)) {
            // The eye looks back along the ray, and does not see the backs of one-sided faces.
            if (art_.material_of(hit->triangle).double_sided ||
                dot(area_vector(art_.corners(hit->triangle)), direction) > 0 || twin_of(hit->triangle) != kNoIndex)
                return false;
        }
        origin = hit->position + direction * step_;
    }
    return true;
}

bool Sight::is_seen(const Corners& corners) const {
    const DVec3 normal = unit_normal(corners), middle = centroid(corners);
    physcore::Random random(1);
    std::array<DVec3, 7> points{middle};
    for (int i = 0; i < 3; ++i) {
        // A face may show by no more than a strip along its edge.
        points[1 + i] = lerp(middle, corners[i], 0.97);
        points[4 + i] = lerp(middle, lerp(corners[i], corners[(i + 1) % 3], 0.5), 0.9);
    }
    for (const DVec3 point : points) {
        for (int ray = 0; ray < kRaysPerPoint; ++ray) {
            if (escapes(point + normal * step_, ray == 0 ? normal : random.direction())) return true;
        }
    }
    return false;
}

PieceFace Sight::inner_face(std::uint32_t body, const Corners& corners) const {
    if (bodies_[body].is_outline) return PieceFace::kClosing;
    return bodies_[body].is_open && is_seen(corners) ? PieceFace::kInSight : PieceFace::kInner;
}

PieceFace Sight::back_face(std::uint32_t source, const Corners& corners, bool is_apart) const {
    const formats::SceneMaterial& material = art_.material_of(source);
    // The front is drawn from behind too, and a second layer of glass would darken it.
    if (material.double_sided && (!is_apart || material.alpha_mode != formats::AlphaMode::kOpaque))
        return PieceFace::kClosing;
    return is_seen(corners) ? PieceFace::kInSight : PieceFace::kInner;
}

std::uint32_t Sight::twin_of(std::uint32_t source) const {
    const Corners own = art_.corners(source);
    std::uint32_t twin = kNoIndex;
    tree_.for_each_in_box(DAabb{centroid(own), centroid(own)}.grown(step_),
                          [&](std::uint32_t other, const Corners& corners) {
                              if (other < art_.materials.size() && dot(area_vector(corners), area_vector(own)) < 0 &&
                                  std::ranges::is_permutation(corners, own))
                                  twin = std::min(twin, other);
                          });
    return twin;
}

}  // namespace pipelines::destructible
