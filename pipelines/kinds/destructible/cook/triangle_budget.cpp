#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/kinds/destructible/cook/steps.h"

#include <algorithm>

namespace pipelines::destructible {
namespace {

/// What simple art may gain for each piece: 3,000 triangles for 16.
constexpr double kTrianglesPerPiece = 187.5;

/// Fewer pieces than this have larger cracks, and get as much as this many.
constexpr int kFewestBudgeted = 8;

/// The caps of holes, and the backs and rims of sheets.
std::size_t closing_triangles(const Solid& solid) {
    std::size_t count = 0;
    for (const SolidPart& part : solid.parts) {
        count += part.end_triangle - part.first_cap;
        if (part.kind != PartKind::kSheet) continue;
        cutting::Chain border;
        for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t) {
            const auto [a, b, c] = solid.surface.triangles[t];
            border.insert(border.end(), {{a, b}, {b, c}, {c, a}});
        }
        cutting::cancel_opposites(border);
        count += part.end_triangle - part.first_triangle + 2 * border.size();
    }
    return count;
}

}  // namespace

std::size_t triangle_budget(const CookContext& work) {
    const auto most = static_cast<std::size_t>(work.settings.fracture.max_triangles);
    if (work.settings.stated.contains("fracture.max_triangles") || !work.solid) return most;
    const int leaves = cutting::count_leaves(work.settings.fracture.levels).value_or(1);
    const auto for_pieces = static_cast<std::size_t>(kTrianglesPerPiece * std::max(leaves, kFewestBudgeted));
    const std::size_t allowed = std::min(most, std::max(for_pieces, work.art.drawn_triangles));
    const std::size_t closing = closing_triangles(*work.solid);
    // Art that is mostly sheets passes it by their backs alone, and flat cuts would not bring it within.
    return closing < allowed ? allowed - closing : allowed;
}

}  // namespace pipelines::destructible
