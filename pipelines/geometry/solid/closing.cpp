#include "physcore/math/random.h"
#include "pipelines/geometry/solid/shells.h"
#include "pipelines/geometry/solid/topology.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace pipelines {

namespace {

/// A shell thinner than this share of its size encloses only rounding errors.
constexpr double kNoThickness = 5e-6;

/// Caps below this share of the art's area mend holes. Larger ones must show that they belong.
constexpr double kSmallCaps = 0.55;

/// A vessel's mouth faces up within 10 degrees, and is at least this share of its surface: a longer tube is a post.
constexpr double kUpright = 0.985;
constexpr double kSmallestMouth = 1.0 / 14;

/// Answers what other art lies around a shell. Few meshes ask, so the tree is built on demand.
class Surroundings {
public:
    explicit Surroundings(std::span<const Shell> shells) : shells_(shells) {}

    /// Whether art hides `point` from every side, above all along `axis`.
    bool enclose(DVec3 point, DVec3 axis) {
        physcore::Random random(1);
        for (int ray = 0; ray < 64; ++ray) {
            const DVec3 lean = ray < 16 ? axis * (ray % 2 == 0 ? 8.0 : -8.0) : DVec3{};
            if (!tree().cast_ray(point, normalize(random.direction() + lean))) return false;
        }
        return true;
    }

    /// Whether `shell` is the first thing to be seen from above, over `point`.
    bool show_from_above(const Shell& shell, DVec3 point) {
        const TriangleTree& art = tree();
        const auto hit = art.cast_ray({point.x, bounds_.high.y + bounds_.diagonal(), point.z}, {0, -1, 0});
        return hit && shell_of_[hit->triangle] == &shell;
    }

private:
    const TriangleTree& tree() {
        if (tree_) return *tree_;
        Mesh all;
        for (const Shell& shell : shells_) {
            append(all, shell.art.positions, shell.art.triangles);
            shell_of_.resize(all.triangles.size(), &shell);
            bounds_.add(shell.bounds);
        }
        return tree_.emplace(all);
    }

    std::span<const Shell> shells_;
    std::optional<TriangleTree> tree_;
    std::vector<const Shell*> shell_of_;
    DAabb bounds_;
};

bool has_room(const Shell& shell, double volume) {
    return std::abs(volume) > kNoThickness / 2 * shell.area * shell.bounds.diagonal();
}

bool is_round(const Shell& shell, const Loop& rim) {
    int corners = 0;
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const auto at = [&](std::size_t step) { return shell.art.positions[rim[(i + step) % rim.size()]]; };
        if (length(cross(normalize(at(1) - at(0)), normalize(at(2) - at(1)))) > 0.005) ++corners;
    }
    return corners >= 8;
}

/// A cup or bowl drawn as one surface. Artists leave out faces that nobody sees, so a wide mouth that is open to the
/// sky is meant, if it is round or its inside was drawn. A square one is taken for a box that lies upside down.
bool is_vessel(const Shell& shell, double volume, Surroundings& surroundings) {
    const auto& positions = shell.art.positions;
    const Loop& rim =
        *std::ranges::max_element(shell.rims, {}, [&](const Loop& r) { return shape_of(positions, r).area; });
    const LoopShape mouth = shape_of(positions, rim);
    if ((volume > 0 ? mouth.normal.y : -mouth.normal.y) < kUpright || mouth.area < kSmallestMouth * shell.area)
        return false;
    if (!is_round(shell, rim) && !std::ranges::all_of(shell.art.faces, &Face::two_sided)) return false;

    constexpr std::size_t kLooks = 8;
    std::size_t seen = 0;
    for (std::size_t look = 0; look < kLooks; ++look) {
        const DVec3 point = lerp(mouth.center, positions[rim[look * rim.size() / kLooks]], 0.4);
        if (surroundings.show_from_above(shell, point)) ++seen;
    }
    return 2 * seen > kLooks;
}

/// Whether a shell whose caps are about as large as itself is a low box or dome rather than a bent leaf.
bool is_lidded(const Shell& shell, const Caps& caps, double volume, double sheet_thickness) {
    const double mean_depth = std::abs(volume) / caps.area;
    if (caps.warp > mean_depth / 2) return false;
    if (mean_depth > sheet_thickness) return true;

    // Thinner than a sheet would be: only upright sides, as a tile has, show that this was meant.
    const LoopShape base = shape_of(shell.art.positions, shell.rims[0]);
    double depth = 0;
    for (const DVec3 position : shell.art.positions) {
        depth = std::max(depth, std::abs(dot(position - base.center, base.normal)));
    }
    return mean_depth > 0.8 * depth;
}

/// A ring that is wider than it is long closes on itself, unless it girds something that fills it anyway.
std::optional<Caps> close_as_ring(const Shell& shell, const Caps& discs, Surroundings& surroundings) {
    if (shell.rims.size() != 2 || discs.has_holes) return std::nullopt;
    const auto& positions = shell.art.positions;
    const LoopShape one = shape_of(positions, shell.rims[0]), other = shape_of(positions, shell.rims[1]);
    if (dot(one.normal, other.normal) > -0.5) return std::nullopt;
    Caps band = join_rims(positions, shell.rims[0], shell.rims[1]);
    // The margin keeps a tube as long as its radius, a common case, from tipping either way by rounding.
    if (band.area > 0.95 * discs.area) return std::nullopt;
    // A frame that is open toward the wall around it. Discs would enclose its opening, and leave the frame itself out.
    if (shell.volume_with(discs.triangles) < 0 && shell.volume_with(band.triangles) > 0) return band;
    if (surroundings.enclose(lerp(one.center, other.center, 0.5), one.normal)) return std::nullopt;
    return band;
}

/// Nothing for a sheet.
std::optional<Caps> choose_caps(const Shell& shell, double sheet_thickness, Surroundings& surroundings) {
    Caps caps = span_rims(shell.art.positions, shell.rims);
    const double volume = shell.volume_with(caps.triangles);
    if (!has_room(shell, volume)) return std::nullopt;
    if (shell.rims.empty()) return caps;

    if (auto band = close_as_ring(shell, caps, surroundings)) {
        const bool is_bare = band->area > 0.9 * shell.area &&
                             std::abs(shell.volume_with(band->triangles)) < shell.area * sheet_thickness;
        return is_bare ? std::nullopt : std::move(band);
    }
    if (caps.area > kSmallCaps * shell.area && !is_lidded(shell, caps, volume, sheet_thickness)) return std::nullopt;
    if (!caps.has_holes && is_vessel(shell, volume, surroundings)) return std::nullopt;
    return caps;
}

/// A share of the diagonal of all the sheets.
constexpr double kWidestGap = 0.005;

/// Leaves also come close by chance. Joined faces count only if their holes are at most this share of their area, and
/// they hold this many times what they would as sheets.
constexpr double kLargestHoles = 0.35;
constexpr double kLeastGain = 2;

/// Where a triangle of the gathered sheets came from. Its tag is its index in a list of these.
struct Origin {
    std::size_t shell;
    Face face;
};

bool is_convincing(const Shell& shell, double sheet_thickness) {
    double holes = 0;
    for (const Triangle& cap : shell.caps) holes += length(area_vector(corners_of(shell.art.positions, cap)));
    return holes <= kLargestHoles * shell.area && std::abs(shell.volume) >= kLeastGain * shell.area * sheet_thickness;
}

}  // namespace

void close_shells(std::span<Shell> shells, double sheet_thickness) {
    Surroundings surroundings(shells);
    for (Shell& shell : shells) {
        auto caps = choose_caps(shell, sheet_thickness, surroundings);
        if (!caps) {
            shell.kind = PartKind::kSheet;
            shell.volume = shell.area * sheet_thickness;
            continue;
        }
        shell.kind = shell.rims.empty() ? PartKind::kClosed : PartKind::kCapped;
        shell.caps = std::move(caps->triangles);
        shell.volume = shell.volume_with(shell.caps);
    }
}

void join_loose_faces(std::vector<Shell>& shells, double sheet_thickness, RepairLog& log) {
    Mesh sheets;
    std::vector<Origin> origins;
    for (std::size_t index = 0; index < shells.size(); ++index) {
        if (shells[index].kind != PartKind::kSheet) continue;
        append(sheets, shells[index].art.positions, shells[index].art.triangles);
        for (const Face& face : shells[index].art.faces) origins.push_back({index, face});
    }
    if (origins.empty() || origins.front().shell == origins.back().shell) return;
    sheets.tags.resize(origins.size());
    std::iota(sheets.tags.begin(), sheets.tags.end(), 0U);

    RepairLog unreported;
    std::vector<Shell> joined = split_into_shells(weld(sheets, kWidestGap, unreported), unreported);
    std::erase_if(joined, [&](const Shell& shell) {
        const std::size_t first = origins[shell.art.faces[0].tag].shell;
        return std::ranges::all_of(shell.art.faces, [&](const Face& face) { return origins[face.tag].shell == first; });
    });
    close_shells(joined, sheet_thickness);
    std::erase_if(joined, [&](const Shell& shell) { return !is_convincing(shell, sheet_thickness); });

    std::vector<double> area_taken(shells.size());
    for (Shell& shell : joined) {
        for (std::size_t t = 0; t < shell.art.faces.size(); ++t) {
            Face& face = shell.art.faces[t];
            const Origin& origin = origins[face.tag];
            area_taken[origin.shell] += length(area_vector(shell.art.corners(t)));
            face = {.tag = origin.face.tag,
                    .two_sided = face.two_sided || origin.face.two_sided,
                    .turned = face.turned != origin.face.turned};
        }
    }
    for (std::size_t index = 0; index < shells.size(); ++index) {
        Shell& shell = shells[index];
        if (area_taken[index] > shell.area / 2) {
            log.note(RepairKind::kCracked, shell.art.positions[0], shell.art.faces[0].tag, shell.bounds.diagonal());
        } else {
            joined.push_back(std::move(shell));
        }
    }
    shells = std::move(joined);
}

}  // namespace pipelines
