#include "pipelines/geometry/solid/shares.h"

#include "physcore/math/random.h"
#include "pipelines/geometry/solid/boundary.h"
#include "pipelines/geometry/solid/winding.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace pipelines {
namespace {

/// Parts that only touch sink into each other by rounding, up to this share of the diagonal.
constexpr double kTouching = 1e-7;

/// Lines per side of the grid that stands in when the exact measure gives up.
constexpr double kFewestLines = 32;
constexpr double kMostLines = 192;

/// A sheet is tested for being buried in pieces of this share of the diagonal, halving each triangle at most so often.
constexpr double kSheetPiece = 1.0 / 64;
constexpr int kSheetHalvings = 10;
constexpr double kSheetPieces = 25'000;

using Shares = std::vector<Moments>;

/// What each part less its cavities would account for if nothing else were there.
Shares shares_alone(const Solid& solid) {
    Shares shares(solid.parts.size());
    const DVec3 origin = solid.bounds.center();
    for (const SolidPart& part : solid.parts) {
        if (part.kind == PartKind::kSheet) continue;
        for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t) {
            shares[part.body] += cone_moments(corners_about(solid.surface, t, origin));
        }
    }
    return shares;
}

std::optional<Shares> exact_shares(const Solid& solid) {
    Shares shares(solid.parts.size());
    const bool finished = for_each_boundary_piece(solid, 0, [&](const BoundaryPiece& piece) {
        const Moments cone = cone_moments(piece.corners);
        if (piece.behind != kNoIndex) shares[piece.behind] += cone;
        if (piece.in_front != kNoIndex) shares[piece.in_front] -= cone;
    });
    return finished ? std::optional(std::move(shares)) : std::nullopt;
}

/// Measures along a jittered grid of lines, in time that does not depend on how the parts cross.
class LineSampler {
public:
    explicit LineSampler(const Solid& solid)
        : solid_(solid),
          owned_(solid.parts.size()),
          enclosed_(solid.parts.size()),
          turns_(solid.parts.size()),
          hollows_(solid.parts.size()) {}

    Shares run(const Shares& alone) {
        const int lines = static_cast<int>(std::clamp(std::sqrt(affordable_rays(solid_)), kFewestLines, kMostLines));
        const DVec3 step = solid_.bounds.size() / static_cast<double>(lines);
        physcore::Random random(1);
        for (int row = 0; row < lines; ++row) {
            for (int column = 0; column < lines; ++column) {
                const DVec3 cell{column + random.uniform(), row + random.uniform(), -1};
                follow(solid_.bounds.low + multiply(cell, step), step.x * step.y);
            }
        }
        // Of a part that keeps most of itself only the loss is sampled, so one that loses nothing stays exact.
        for (std::size_t part = 0; part < owned_.size(); ++part) {
            if (2 * owned_[part].amount < enclosed_[part].amount) continue;
            owned_[part] -= enclosed_[part];
            owned_[part] += alone[part];
        }
        return std::move(owned_);
    }

private:
    /// Of a thin column from z = 0 to `top`.
    static Moments column_moments(DVec3 top, double section) {
        const double volume = section * top.z;
        const DVec3 middle{top.x, top.y, top.z / 2};
        return {volume, middle * volume,
                (outer(middle, middle) + DMat3::diagonal({0, 0, top.z * top.z / 12})) * volume};
    }

    void follow(DVec3 start, double section) {
        std::vector<std::tuple<double, std::uint32_t, int>> hits;
        solid_.tree.for_each_in_box(ray_box(start, 2), [&](std::uint32_t triangle, const Corners& corners) {
            const std::uint32_t part = solid_.part_of[triangle];
            if (solid_.parts[part].kind == PartKind::kSheet) return;
            if (const auto hit = cross_along_axis(corners, start, 2)) hits.emplace_back(hit->offset, part, hit->facing);
        });
        std::ranges::sort(hits);
        for (const auto& [offset, part, facing] : hits) {
            const Moments column = column_moments(start + DVec3{0, 0, offset} - solid_.bounds.center(), section);
            enclosed_[solid_.parts[part].body] += column * facing;
            if (!filled_.empty()) owned_[filled_.begin()->second] += column;
            pass(part, facing);
            if (!filled_.empty()) owned_[filled_.begin()->second] -= column;
        }
    }

    void pass(std::uint32_t part, int facing) {
        const std::uint32_t body = solid_.parts[part].body;
        if (body != part && turns_[part] == 0) ++hollows_[body];
        turns_[part] -= facing;
        if (body != part && turns_[part] == 0) --hollows_[body];
        if (turns_[body] != 0 && hollows_[body] == 0) {
            filled_.emplace(solid_.parts[body].volume, body);
        } else {
            filled_.erase({solid_.parts[body].volume, body});
        }
    }

    const Solid& solid_;
    Shares owned_;
    Shares enclosed_;

    /// At the line's current point: each part's winding, how many of its cavities are there, and the parts whose
    /// matter is there, smallest first.
    std::vector<int> turns_;
    std::vector<int> hollows_;
    std::set<std::pair<double, std::uint32_t>> filled_;
};

/// Of the part of a sheet's triangle that no closed part holds already.
Moments unburied_plate(const Solid& solid, const Corners& corners, int halvings) {
    const DVec3 sides{distance(corners[0], corners[1]), distance(corners[1], corners[2]),
                      distance(corners[2], corners[0])};
    if (halvings > 0 && max_component(sides) > kSheetPiece * solid.bounds.diagonal()) {
        const int edge = largest_axis(sides);
        const DVec3 a = corners[edge], b = corners[(edge + 1) % 3], c = corners[(edge + 2) % 3];
        Moments sum = unburied_plate(solid, {a, lerp(a, b, 0.5), c}, halvings - 1);
        return sum += unburied_plate(solid, {lerp(a, b, 0.5), b, c}, halvings - 1);
    }
    // Each side apart, for a decal that lies on a face.
    const DVec3 middle = centroid(corners) + solid.bounds.center();
    const DVec3 aside = normalize(area_vector(corners)) * (solid.sheet_thickness / 4);
    double share = 0;
    for (const DVec3 point : {middle + aside, middle - aside}) {
        if (windings_at(solid, point).owner(solid.parts) == kNoIndex) share += 0.5;
    }
    return plate_moments(corners, solid.sheet_thickness) * share;
}

void measure_sheets(Solid& solid, RepairLog& log) {
    DAabb closed;
    std::size_t triangles = 0;
    for (const SolidPart& part : solid.parts) {
        if (part.kind == PartKind::kSheet) {
            triangles += part.end_triangle - part.first_triangle;
        } else {
            closed.add(part.bounds.grown(solid.sheet_thickness));
        }
    }
    if (triangles == 0) return;
    const double rays = affordable_rays(solid);
    if (static_cast<double>(triangles) > rays) closed = {};
    const auto pieces = static_cast<std::size_t>(std::min(rays, kSheetPieces));
    int halvings = kSheetHalvings;
    while (halvings > 0 && (triangles << halvings) > pieces) --halvings;

    for (SolidPart& part : solid.parts) {
        if (part.kind != PartKind::kSheet) continue;
        for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t) {
            const Corners corners = corners_about(solid.surface, t, solid.bounds.center());
            part.share += closed.overlaps(part.bounds) ? unburied_plate(solid, corners, halvings)
                                                       : plate_moments(corners, solid.sheet_thickness);
        }
        // A sheet that is wholly buried, such as an inner wall, changes nothing.
        if (part.share.amount == 0) continue;
        const DVec3 middle = solid.bounds.center() + part.share.first / part.share.amount;
        log.note(RepairKind::kSheet, middle, solid.surface.tags[part.first_triangle], part.share.amount);
    }
}

void note_overlap(const Solid& solid, const SolidPart& part, Moments lost, RepairLog& log) {
    lost -= part.share;
    double area = 0;
    for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t) {
        area += length(area_vector(corners_of(solid.surface.positions, solid.surface.triangles[t])));
    }
    if (std::abs(lost.amount) <= kTouching * solid.bounds.diagonal() * area) return;
    const DVec3 middle = solid.bounds.center() + lost.first / lost.amount;
    log.note(RepairKind::kOverlapping, min(max(middle, part.bounds.low), part.bounds.high),
             solid.surface.tags[part.first_triangle], std::abs(lost.amount));
}

}  // namespace

void measure_shares(Solid& solid, RepairLog& log) {
    const Shares alone = shares_alone(solid);
    auto shares = exact_shares(solid);
    if (!shares) shares = LineSampler(solid).run(alone);
    for (std::size_t index = 0; index < solid.parts.size(); ++index) {
        solid.parts[index].share = (*shares)[index];
        note_overlap(solid, solid.parts[index], alone[index], log);
    }
    measure_sheets(solid, log);
}

}  // namespace pipelines
