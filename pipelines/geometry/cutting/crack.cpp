#include "pipelines/geometry/cutting/crack.h"

#include "physcore/math/random.h"
#include "physcore/math/trig.h"

#include <algorithm>
#include <cmath>

namespace pipelines::cutting {
namespace {

/// The distance between rows of the lattice, in cells.
constexpr double kRowSpacing = 0.8660254037844386;

/// Each octave of noise is this much finer and lower than the last.
constexpr double kFiner = 2.13;
constexpr double kLower = 0.55;

/// A lattice with fewer cells than this to a bump samples the noise too sparsely to meet its peaks, so it is raised.
constexpr double kSparseCells = 2;
constexpr double kSparseGain = 2;

/// The most slope that shading adds to a coarse crack; and, for each unit of its own steepest, at random.
constexpr double kMostTilt = 0.35;
constexpr double kRandomTilt = 2.5;

/// The height allowed per metre from a limit. Below a half, two cracks that meet there cannot cross.
constexpr double kSlopeAtLimits = 0.45;

std::uint64_t node_key(std::int64_t x, std::int64_t y) {
    return (static_cast<std::uint64_t>(x) << 32) + static_cast<std::uint64_t>(y);
}

/// From -1 to 1, with bumps a unit wide.
double value_noise(double x, double y, std::uint64_t seed) {
    const double column = std::floor(x), row = std::floor(y);
    const auto corner = [&](int right, int up) {
        const std::uint64_t key =
            node_key(static_cast<std::int64_t>(column) + right, static_cast<std::int64_t>(row) + up);
        return physcore::Random(physcore::Random(key).next() ^ seed).uniform(-1, 1);
    };
    const auto blend = [](double a, double b, double t) { return a + (b - a) * t * t * (3 - 2 * t); };
    return blend(blend(corner(0, 0), corner(1, 0), x - column), blend(corner(0, 1), corner(1, 1), x - column), y - row);
}

}  // namespace

DVec3 Crack::to_lattice(DVec3 point) const {
    const DVec3 offset = point - origin;
    const double y = dot(offset, v_axis) / (roughness.cell * kRowSpacing);
    return {dot(offset, u_axis) / roughness.cell + y / 2, y, dot(offset, normal)};
}

DVec3 Crack::from_lattice(DVec3 place) const {
    return origin + (u_axis * (place.x - place.y / 2) + v_axis * (place.y * kRowSpacing)) * roughness.cell +
           normal * place.z;
}

Crack make_crack(DVec3 point, DVec3 normal, const Roughness& roughness, std::uint64_t seed) {
    physcore::Random random(seed);
    const double angle = random.uniform(0, 2 * physcore::trig::kPi);
    const DVec3 across = perpendicular(normal);
    const DVec3 u = across * physcore::trig::cos(angle) + cross(normal, across) * physcore::trig::sin(angle);
    const DVec3 v = cross(normal, u);
    const double shift_u = random.uniform(), shift_v = random.uniform();
    return {point + (u * shift_u + v * shift_v) * roughness.cell, u, v, normal, roughness, random.next()};
}

double Relief::at_node(std::int64_t x, std::int64_t y) {
    const auto [entry, is_new] = nodes_.try_emplace(node_key(x, y));
    if (!is_new) return entry->second;
    const Roughness& roughness = crack_.roughness;
    const DVec3 point = crack_.from_lattice({static_cast<double>(x), static_cast<double>(y), 0});
    double reach = roughness.amplitude;
    // A cell's margin keeps whole every triangle that this node lifts.
    for (const DPlane& limit : crack_.limits)
        reach = std::min(reach, kSlopeAtLimits * (-limit.height(point) - roughness.cell));
    if (reach <= 0) return 0;

    const double u = dot(point - crack_.origin, crack_.u_axis), v = dot(point - crack_.origin, crack_.v_axis);
    physcore::Random seeds(crack_.seed);
    double sum = 0, power = 0, weight = 1, wavelength = roughness.wavelength;
    do {
        sum += weight * value_noise(u / wavelength, v / wavelength, seeds.next());
        power += weight * weight;
        weight *= kLower;
        wavelength /= kFiner;
    } while (wavelength * kFiner > roughness.cell);
    if (roughness.wavelength < kSparseCells * roughness.cell) sum *= kSparseGain;
    return entry->second = reach * std::clamp(sum / std::sqrt(power), -1.0, 1.0);
}

double Relief::at(DVec3 place) {
    const auto x = static_cast<std::int64_t>(std::floor(place.x)), y = static_cast<std::int64_t>(std::floor(place.y));
    const double along_x = place.x - static_cast<double>(x), along_y = place.y - static_cast<double>(y);
    const double start = at_node(x, y), end = at_node(x + 1, y + 1);
    const double side = along_x > along_y ? at_node(x + 1, y) : at_node(x, y + 1);
    return start + std::max(along_x, along_y) * (side - start) + std::min(along_x, along_y) * (end - side);
}

DVec3 Relief::smooth_normal(DVec3 point) {
    if (crack_.roughness.amplitude == 0) return crack_.normal;
    const double step = crack_.roughness.cell / 2;
    const auto slope = [&](DVec3 axis) {
        return axis *
               ((at(crack_.to_lattice(point + axis * step)) - at(crack_.to_lattice(point - axis * step))) / (2 * step));
    };
    return normalize(crack_.normal - slope(crack_.u_axis) - slope(crack_.v_axis));
}

DVec3 Relief::chipped_normal(DVec3 point) {
    const Roughness& roughness = crack_.roughness;
    if (roughness.amplitude == 0) return crack_.normal;
    const DVec3 place = crack_.to_lattice(point);
    const auto x = static_cast<std::int64_t>(std::floor(place.x)), y = static_cast<std::int64_t>(std::floor(place.y));
    const bool is_upper = place.x - static_cast<double>(x) <= place.y - static_cast<double>(y);
    const auto node = [&](std::int64_t column, std::int64_t row) {
        return crack_.from_lattice({static_cast<double>(column), static_cast<double>(row), at_node(column, row)});
    };
    const DVec3 start = node(x, y);
    const DVec3 area = cross(node(x + 1, y + 1) - start, (is_upper ? node(x, y + 1) : node(x + 1, y)) - start);
    const DVec3 slope = area / dot(area, crack_.normal) - crack_.normal;

    physcore::Random random(physcore::Random(node_key(2 * x + (is_upper ? 1 : 0), y)).next() ^ crack_.seed);
    const DVec3 chip = random.in_cube(std::min(kRandomTilt * roughness.amplitude / roughness.cell, kMostTilt / 2));
    DVec3 tilt = slope + chip - crack_.normal * dot(chip, crack_.normal);
    if (length(tilt) > kMostTilt) tilt = normalize(tilt) * kMostTilt;
    return normalize(crack_.normal + slope + tilt);
}

}  // namespace pipelines::cutting
