#include "pipelines/kinds/vehicle/wheels/wheels.h"

#include "pipelines/kinds/vehicle/wheels/pieces.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pipelines::vehicle {

using wheels::MeshPiece;
using wheels::MeshPieces;
using wheels::WheelCandidate;

namespace {

using Candidates = std::vector<WheelCandidate>;

/// A wheel is at least this share of the diagonal high, starts within this share of the height from the bottom, and has
/// at most this share of the surface.
constexpr double kLeastWheelHeight = 0.02;
constexpr double kHighestWheelStart = 0.3;
constexpr double kMostWheelArea = 0.7;

/// How far above the ground a wheel may hang, in radii: with a mirror image or a name, and with neither.
constexpr double kPairedHang = 0.4;
constexpr double kLoneHang = 0.25;

/// An axle that hangs between these, in radii, is lifted if the others can do without it. Axles closer together than
/// the last are a tandem.
constexpr double kLeastLift = 0.15;
constexpr double kMostLift = 1;
constexpr double kTandemSpacing = 3.2;

/// The cosine of the most that a wheel may have been saved turned.
constexpr double kLeastAlignment = 0.69;

/// The search for pairs takes the cube of this.
constexpr std::size_t kMostCandidates = 128;

DVec3 level_direction(DVec3 direction) { return normalize(DVec3{direction.x, 0, direction.z}); }

Candidates find_round_pieces(const MeshPieces& pieces, const WheelSearch& search) {
    const bool named = std::ranges::count(search.hints, WheelHint::kCertain) > 0;
    Candidates found;
    const auto fit = [&](const MeshPiece& piece, WheelHint hint) {
        if (piece.bounds.size().y < kLeastWheelHeight * pieces.bounds.diagonal()) return false;
        const bool is_high = piece.bounds.low.y > pieces.bounds.low.y + kHighestWheelStart * pieces.bounds.size().y;
        if (!named && (is_high || piece.area > kMostWheelArea * pieces.area)) return false;
        const Candidates discs = wheels::fit_discs(pieces.welded, piece, hint);
        found.insert(found.end(), discs.begin(), discs.end());
        return !discs.empty();
    };
    const auto hint_of = [&](const MeshPiece& piece) {
        const WheelHint hint = piece.tag < search.hints.size() ? search.hints[piece.tag] : WheelHint::kNone;
        return named && hint != WheelHint::kCertain ? WheelHint::kNever : hint;
    };
    std::vector<std::uint32_t> has_round_piece;
    for (const MeshPiece& piece : pieces.connected) {
        if (hint_of(piece) == WheelHint::kNever) continue;
        // A name speaks for a whole object, which may be a whole vehicle: its pieces must earn their place.
        const bool is_whole = std::ranges::count(pieces.objects, piece.tag, &MeshPiece::tag) == 0;
        if (fit(piece, is_whole ? hint_of(piece) : WheelHint::kNone) && piece.area > 0.001 * pieces.area)
            has_round_piece.push_back(piece.tag);
    }
    for (const MeshPiece& object : pieces.objects) {
        if (hint_of(object) == WheelHint::kNever) continue;
        const bool has_round = std::ranges::count(has_round_piece, object.tag) > 0;
        const std::size_t first = found.size();
        fit(object, has_round ? WheelHint::kNone : hint_of(object));
        for (std::size_t index = first; index < found.size(); ++index) found[index].hint = hint_of(object);
    }
    return found;
}

/// Makes one wheel of a tyre, its rim and its twin. The largest come first.
Candidates join_coaxial(Candidates discs) {
    const auto rank = [](const WheelCandidate& wheel) {
        return std::tuple(-wheel.disc.radius, wheel.disc.center.x, wheel.disc.center.z, wheel.disc.center.y,
                          wheel.disc.width);
    };
    std::ranges::sort(discs, {}, rank);
    Candidates joined;
    for (const WheelCandidate& next : discs) {
        const auto host = std::ranges::find_if(joined, [&](const WheelCandidate& known) {
            const Disc& disc = known.disc;
            const double gap = std::abs(disc.along(next.disc.center)) - (disc.width + next.disc.width) / 2;
            const bool is_inside = disc.from_axis(next.disc.center) + next.disc.radius < 1.05 * disc.radius;
            return gap < 0.35 * disc.radius && is_inside && next.disc.bottom() > disc.bottom() - 0.1 * disc.radius;
        });
        if (host == joined.end()) {
            if (joined.size() < kMostCandidates) joined.push_back(next);
            continue;
        }
        if (next.disc.radius < 0.85 * host->disc.radius) continue;
        Disc& disc = host->disc;
        const double from = std::min(-disc.width / 2, disc.along(next.disc.center) - next.disc.width / 2);
        const double to = std::max(disc.width / 2, disc.along(next.disc.center) + next.disc.width / 2);
        disc.center += disc.axis * ((from + to) / 2);
        disc.width = to - from;
        host->hint = std::max(host->hint, next.hint);
        if (host->roller == nullptr) host->roller = next.roller;
    }
    return joined;
}

bool are_mirrored(const Disc& a, const Disc& b, DVec3 across) {
    const DVec3 step = b.center - a.center;
    return std::abs(a.radius - b.radius) < 0.15 * a.radius && length(cross(step, across)) < 0.35 * a.radius &&
           std::abs(dot(step, across)) > (a.width + b.width) / 2;
}

struct Reading {
    Candidates wheels;
    DVec3 across;
    double score = 0;
    std::vector<Disc> raised;
};

/// The wheels, if the axles lie along `across`.
Reading read_wheels(const Candidates& discs, DVec3 across, bool named) {
    Candidates aligned = discs;
    if (!named)
        std::erase_if(aligned, [&](const WheelCandidate& wheel) {
            return std::abs(dot(wheel.disc.axis, across)) < kLeastAlignment;
        });
    if (aligned.empty()) return {};
    const auto is_paired = [&](const WheelCandidate& wheel) {
        return std::ranges::any_of(
            aligned, [&](const WheelCandidate& other) { return are_mirrored(wheel.disc, other.disc, across); });
    };
    const Disc lowest =
        std::ranges::min(aligned, {}, [](const WheelCandidate& wheel) { return wheel.disc.bottom(); }).disc;

    Reading reading{.across = across};
    for (const WheelCandidate& wheel : aligned) {
        const Disc& disc = wheel.disc;
        const bool paired = is_paired(wheel);
        const double room = paired || wheel.hint != WheelHint::kNone ? kPairedHang : kLoneHang;
        const double hang = disc.bottom() - lowest.bottom();
        if (!named && hang > room * std::min(disc.radius, (paired ? 3 : 1) * lowest.radius)) {
            if (paired && hang < kMostLift * disc.radius && std::abs(disc.radius / lowest.radius - 1) < 0.2)
                reading.raised.push_back(disc);
            continue;
        }
        reading.wheels.push_back(wheel);
        // The eighth power makes a few degrees count, so that the axis is that of the wheels which stand straight.
        double alignment = dot(level_direction(disc.axis), across);
        for (int squaring = 0; squaring < 3; ++squaring) alignment *= alignment;
        reading.score += disc.radius * ((paired ? 2 : 1) + alignment);
    }
    return reading;
}

/// The line through the centres of a pair, or square to that of two wheels in file, is truer than any wheel's own axis.
DVec3 true_across(const Reading& reading) {
    DVec3 sum;
    DVec3 longest;
    for (const WheelCandidate& a : reading.wheels) {
        for (const WheelCandidate& b : reading.wheels) {
            const DVec3 step = b.disc.center - a.disc.center;
            if (are_mirrored(a.disc, b.disc, reading.across) && dot(step, reading.across) > 0) sum += step;
            if (length(step) > length(longest)) longest = step;
        }
    }
    DVec3 across = level_direction(sum != DVec3{} ? sum : cross(longest, DVec3{0, 1, 0}));
    // One wheel of a pair that sits a little ahead must not turn the whole vehicle.
    const auto agrees = [&](const WheelCandidate& wheel) {
        return length(cross(level_direction(wheel.disc.axis), reading.across)) < 0.003;
    };
    if (std::ranges::count_if(reading.wheels, agrees) > std::ssize(reading.wheels) / 2 ||
        std::abs(dot(across, reading.across)) < kLeastAlignment)
        across = reading.across;
    if (std::abs(across.x) < 0.003) return {0, 0, 1};
    return std::abs(across.z) < 0.003 ? DVec3{1, 0, 0} : across;
}

/// A wheel that hangs a little is a road wheel, carelessly placed, only if the vehicle would tip onto it.
void set_aside_raised(Reading& reading, const DAabb& bounds) {
    const auto ahead = [&](DVec3 point) { return dot(point - bounds.center(), cross(reading.across, DVec3{0, 1, 0})); };
    const Disc lowest =
        std::ranges::min(reading.wheels, {}, [](const WheelCandidate& wheel) { return wheel.disc.bottom(); }).disc;
    const auto hangs = [&](const Disc& disc) { return disc.bottom() - lowest.bottom() > kLeastLift * disc.radius; };
    DAabb standing;
    DAabb all;
    for (const WheelCandidate& wheel : reading.wheels) {
        all.add(DVec3{ahead(wheel.disc.center)});
        if (!hangs(wheel.disc)) standing.add(DVec3{ahead(wheel.disc.center)});
    }
    const bool is_borne = standing.low.x < -lowest.radius && standing.high.x > lowest.radius;
    // A semi-trailer's axles are all at one end, and its hitch bears the other.
    const bool is_at_one_end = !all.grown(lowest.radius).contains(DVec3{}) &&
                               all.size().x < standing.size().x + kTandemSpacing * lowest.radius;
    if (!is_borne && !is_at_one_end) return;

    const Candidates found = std::exchange(reading.wheels, {});
    for (const WheelCandidate& wheel : found) {
        const auto is_hanging_mate = [&](const WheelCandidate& other) {
            return hangs(other.disc) && are_mirrored(wheel.disc, other.disc, reading.across);
        };
        if (hangs(wheel.disc) && std::ranges::any_of(found, is_hanging_mate)) {
            reading.raised.push_back(wheel.disc);
        } else {
            reading.wheels.push_back(wheel);
        }
    }
    if (reading.wheels.size() >= 2) return;
    reading.wheels = found;
    reading.raised.clear();
}

Reading choose_wheels(Candidates discs, const DAabb& bounds, bool named) {
    discs = join_coaxial(std::move(discs));
    Reading best;
    const auto consider = [&](DVec3 across) {
        Reading reading = read_wheels(discs, level_direction(across), named);
        if (reading.wheels.size() < 2) return;
        // Round things that hang above the ground, such as fans or drums, do not carry it.
        const Disc lowest =
            std::ranges::min(reading.wheels, {}, [](const WheelCandidate& wheel) { return wheel.disc.bottom(); }).disc;
        if (!named && lowest.bottom() - bounds.low.y > lowest.radius) return;
        if (reading.score > best.score * (1 + 1e-9)) best = std::move(reading);
    };
    for (const WheelCandidate& wheel : discs) consider(wheel.disc.axis);
    if (best.wheels.empty()) return best;
    best.across = true_across(best);
    if (!named) set_aside_raised(best, bounds);
    return best;
}

WheelSet claimed(const MeshPieces& pieces, const Reading& reading) {
    WheelSet set{.across = reading.wheels.empty() ? DVec3{1, 0, 0} : reading.across, .raised = reading.raised};
    for (const WheelCandidate& wheel : reading.wheels) set.wheels.push_back(wheel.disc);
    wheels::claim_triangles(pieces, reading.wheels, set);
    return set;
}

}  // namespace

WheelSet find_wheels(const Mesh& mesh, const WheelSearch& search) {
    if (mesh.triangles.empty()) return {};
    const MeshPieces pieces = wheels::split_pieces(mesh);
    const bool named = std::ranges::count(search.hints, WheelHint::kCertain) > 0;
    Reading reading = choose_wheels(find_round_pieces(pieces, search), pieces.bounds, named);
    if (reading.wheels.empty() && search.fused && !named) {
        Candidates arcs = wheels::find_fused_discs(pieces);
        for (const MeshPiece& piece : pieces.connected) {
            if (piece.tag >= search.hints.size() || search.hints[piece.tag] != WheelHint::kNever) continue;
            std::erase_if(arcs, [&](const WheelCandidate& arc) { return piece.bounds.contains(arc.disc.center); });
        }
        reading = choose_wheels(std::move(arcs), pieces.bounds, false);
    }
    return claimed(pieces, reading);
}

WheelSet claim_wheels(const Mesh& mesh, const std::vector<Disc>& discs, DVec3 across) {
    Reading reading{.across = across};
    for (const Disc& disc : discs) reading.wheels.push_back({disc});
    return claimed(wheels::split_pieces(mesh), reading);
}

}  // namespace pipelines::vehicle
