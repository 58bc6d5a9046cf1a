#include "pipelines/geometry/openings/passages.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/openings/depth_map.h"

#include <algorithm>

namespace pipelines {
namespace {

namespace trig = physcore::trig;

/// A share of the diagonal.
constexpr double kPassageCell = 1.0 / 256;

/// The probe slims to leave the clearance, down to this share of the walker's radius.
constexpr double kSlimmest = 0.25;

/// Across the largest walls and along them, then the mesh's own axes where those differ.
std::vector<DVec3> headings_to_try(const Solid& solid) {
    struct Bin {
        double area = 0;
        DVec3 largest;
    };
    constexpr int kBins = 36;
    std::array<Bin, kBins> bins;
    for (const Triangle& triangle : solid.surface.triangles) {
        DVec3 facing = area_vector(corners_of(solid.surface.positions, triangle));
        if (std::abs(facing.y) > 0.5 * length(facing)) continue;
        facing.y = 0;
        Bin& bin = bins[std::lround((trig::atan2(facing.z, facing.x) / trig::kPi + 1) * kBins) % kBins];
        bin.area += length(facing);
        if (length_squared(facing) > length_squared(bin.largest)) bin.largest = facing;
    }
    const DVec3 across = normalize(std::ranges::max_element(bins, {}, &Bin::area)->largest, {0, 0, 1});
    std::vector<DVec3> headings{across, cross(across, {0, 1, 0})};
    if (max_component(abs(across)) < 0.999) headings.insert(headings.end(), {{0, 0, 1}, {1, 0, 0}});
    return headings;
}

/// Where a walker's axis stands in the outline of the asset, and how far from the art it is there.
struct Stance {
    int column = 0;
    int low_row = 0;
    double room = 0;
};

class Outline {
public:
    Outline(const Solid& solid, DVec3 heading, const OpeningsDef& def)
        : map_(solid.surface, cross({0, 1, 0}, heading), {0, 1, 0}, kPassageCell * solid.bounds.diagonal()),
          def_(def),
          axis_rows_(static_cast<int>(std::ceil(2 * half_height() / map_.cell()))) {}

    /// The roomiest stance of each run of columns in which the walker fits.
    [[nodiscard]] std::vector<Stance> stances() const {
        std::vector<Stance> best(map_.columns());
        const int first = static_cast<int>(def_.walker_radius / map_.cell());
        const double highest =
            std::min((def_.walker_radius + def_.walker_step + def_.clearance) / map_.cell(), double(map_.rows()));
        for (int low = first; low <= highest && low + axis_rows_ < map_.rows(); ++low) improve(best, low);

        const double needed =
            std::max(def_.walker_radius - map_.cell(), def_.clearance + kSlimmest * def_.walker_radius);
        std::vector<Stance> found;
        bool in_run = false;
        for (const Stance& stance : best) {
            const bool fits = stance.room >= needed;
            if (fits && !in_run) found.push_back(stance);
            if (fits && stance.room > found.back().room) found.back() = stance;
            in_run = fits;
        }
        return found;
    }

    [[nodiscard]] Opening probe(const Stance& stance, DVec3 heading) const {
        const double radius = std::min(def_.walker_radius, stance.room - def_.clearance);
        const double run_up = radius + 2 * def_.clearance;
        const double depth = map_.bounds().size().z;
        const DVec3 foot = map_.point(stance.column, stance.low_row, map_.bounds().low.z - run_up);
        return {.kind = OpeningKind::kPassage,
                .radius = radius,
                .half_height = half_height(),
                .start = foot + DVec3{0, half_height(), 0},
                .direction = heading,
                .travel = depth + 2 * run_up,
                .required_travel = depth + run_up + radius};
    }

private:
    [[nodiscard]] double half_height() const { return std::max(0.0, def_.walker_height / 2 - def_.walker_radius); }
    [[nodiscard]] bool is_filled(int column, int row) const { return map_.at(column, row) != DepthMap::kEmpty; }

    /// Tries the walker's axis from row `low` up, in every column that has a roof, and art to either side.
    void improve(std::vector<Stance>& best, int low) const {
        const int high = low + axis_rows_;
        std::vector<double> gaps(map_.columns(), TriangleTree::kNoLimit);
        std::vector<bool> roofed(map_.columns());
        int left = map_.columns(), right = -1;
        for (int column = 0; column < map_.columns(); ++column) {
            for (int row = 0; row < map_.rows(); ++row) {
                if (!is_filled(column, row)) continue;
                gaps[column] = std::min(gaps[column], std::max({0.0, low - row - 0.5, row - high - 0.5}));
                if (row > high) roofed[column] = true;
            }
            if (!is_filled(column, low)) continue;
            left = std::min(left, column);
            right = column;
        }
        for (int column = left + 1; column < right; ++column) {
            if (!roofed[column]) continue;
            double squared = TriangleTree::kNoLimit;
            for (int other = 0; other < map_.columns(); ++other) {
                const double aside = std::max(0.0, std::abs(other - column) - 0.5);
                squared = std::min(squared, aside * aside + gaps[other] * gaps[other]);
            }
            const double room = std::sqrt(squared) * map_.cell();
            if (room > best[column].room) best[column] = {column, low, room};
        }
    }

    DepthMap map_;
    OpeningsDef def_;
    int axis_rows_;
};

/// The middle of the stretch along which the probe comes closest to the art.
DVec3 narrowest_place(const Solid& solid, const Opening& passage) {
    constexpr int kSteps = 33;
    std::array<double, kSteps> gaps{};
    const auto at = [&](double step) {
        return passage.start + passage.direction * (passage.travel * step / (kSteps - 1));
    };
    for (int step = 0; step < kSteps; ++step) gaps[step] = solid.tree.closest_point(at(step))->distance;
    const double narrow = std::ranges::min(gaps) * 1.02;
    double sum = 0, count = 0;
    for (int step = 0; step < kSteps; ++step) {
        if (gaps[step] > narrow) continue;
        sum += step;
        ++count;
    }
    return at(sum / count);
}

}  // namespace

std::vector<Opening> find_passages(const Solid& solid, const OpeningsDef& def) {
    if (solid.bounds.size().y <= std::max(def.walker_height, 2 * def.walker_radius)) return {};
    std::vector<Opening> found;
    for (const DVec3 heading : headings_to_try(solid)) {
        const Outline outline(solid, heading, def);
        for (const Stance& stance : outline.stances()) {
            Opening passage = outline.probe(stance, heading);
            passage.position = narrowest_place(solid, passage);
            const auto is_same = [&](const Opening& other) {
                return std::abs(dot(other.direction, heading)) > 0.1 &&
                       distance(other.position, passage.position) < 2 * stance.room;
            };
            if (std::ranges::none_of(found, is_same)) found.push_back(passage);
        }
    }
    std::ranges::stable_sort(found, {}, [](const Opening& passage) { return -passage.radius; });
    return found;
}

}  // namespace pipelines
