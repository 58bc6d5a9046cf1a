#include "pipelines/geometry/solid/loose_faces.h"

#include "pipelines/geometry/solid/closing.h"
#include "pipelines/geometry/solid/topology.h"

#include <utility>

namespace pipelines {
namespace {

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
