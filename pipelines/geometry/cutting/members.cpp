#include "pipelines/geometry/cutting/members.h"

#include "pipelines/geometry/cutting/hollow.h"
#include "pipelines/geometry/cutting/joints.h"
#include "pipelines/geometry/cutting/touch.h"

#include <algorithm>
#include <map>

namespace pipelines::cutting {
namespace {

/// Parts are cut together when more than this share of the lesser's surface is inside the other. Apart, their pieces
/// would overlap.
constexpr double kPiercedShare = 0.005;

/// The boards of a crate are worth that: they stay whole when up to this share is inside a neighbour. A board is at
/// least so many times as long as it is thick.
constexpr double kSunkBoardShare = 0.4;
constexpr double kLeastBoardAspect = 4;

/// A part below this share of the mean leaf, such as a nail, stays on its neighbour.
constexpr double kLeastMember = 0.15;

/// Parts stay together as far as they must to give no more than this times the leaves that were asked for.
constexpr double kMostMembers = 1.25;

/// Something is a window when its panes cover this share of its outline.
constexpr double kGlazedShare = 0.35;

/// A member is hollowed only if it is this share of the whole's size in every direction, which no plank is.
constexpr double kLeastHollowed = 0.25;

/// Shares of the roughness that was asked for.
constexpr double kWoodRoughness = 0.45;
constexpr double kPotteryRoughness = 0.6;

/// How far from the middle of a pane its cracks may meet, as a share of its width.
constexpr double kOffCenter = 0.15;

constexpr std::size_t kMemberSamples = 2048;

/// That of the most area.
Breaking breaking_of(const Chunk& chunk, const Solid& solid, const Makeup& makeup) {
    if (makeup.stuffs.empty()) return Breaking::kPlain;
    std::map<Breaking, double> areas;
    for (std::size_t facet = 0; facet < chunk.facets.size(); ++facet) {
        areas[makeup.stuffs[solid.surface.tags[chunk.facets[facet].origin.source]].breaking] +=
            length(outline_area(chunk.positions, chunk.outline(facet)));
    }
    return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
}

std::vector<Chunk> split_into_bodies(const Chunk& chunk) {
    std::map<std::uint32_t, Chunk> bodies;
    std::vector<std::uint32_t> renumbered(chunk.positions.size(), kNoIndex);
    Chain outline;
    for (std::size_t facet = 0; facet < chunk.facets.size(); ++facet) {
        Chunk& body = bodies[chunk.facets[facet].origin.body];
        const auto own = [&](std::uint32_t vertex) {
            if (renumbered[vertex] == kNoIndex) {
                renumbered[vertex] = static_cast<std::uint32_t>(body.positions.size());
                body.positions.push_back(chunk.positions[vertex]);
            }
            return renumbered[vertex];
        };
        outline.clear();
        for (const Edge& edge : chunk.outline(facet)) outline.push_back({own(edge.from), own(edge.to)});
        body.add(chunk.facets[facet].origin, outline);
    }
    std::vector<Chunk> list;
    list.reserve(bodies.size());
    for (auto& [index, body] : bodies) list.push_back(std::move(body));
    return list;
}

bool is_board(const Chunk& body) {
    physcore::Random random(0);
    const Spread spread = spread_of(sample_matter(body, kMemberSamples / 8, random));
    return fills_its_box(volume_of(body), spread) && spread.deviations.x > kLeastBoardAspect * spread.deviations.z;
}

/// Sorts the bodies of an island into those that come apart from each other before anything cracks.
class BodySorter {
public:
    BodySorter(const Chunk& island, const Solid& solid, const CutMatter& matter, const Makeup& makeup)
        : bodies_(split_into_bodies(island)), sets_(bodies_.size()) {
        std::vector<Mesh> meshes;
        meshes.reserve(bodies_.size());
        std::vector<bool> are_boards;
        for (const Chunk& body : bodies_) {
            clusters_[static_cast<std::uint32_t>(meshes.size())] = {volume_of(body, matter.body_weights),
                                                                    breaking_of(body, solid, makeup), body.bounds()};
            are_boards.push_back(makeup.is_hollow && clusters_.rbegin()->second.breaking == Breaking::kWood &&
                                 is_board(body));
            meshes.push_back(triangulate(body));
        }
        const std::vector<Touch> touches = find_touches(meshes, kTouchingShare * solid.bounds.diagonal());
        for (const Touch& touch : touches)
            clusters_[touch.a].contacts[touch.b] = clusters_[touch.b].contacts[touch.a] = touch.contact.area;
        for (const Touch& touch : touches) {
            const Breaking a = clusters_[sets_.find(touch.a)].breaking, b = clusters_[sets_.find(touch.b)].breaking;
            if ((a == Breaking::kNever) != (b == Breaking::kNever)) continue;
            const bool has_no_joints = a == b && a != Breaking::kWood && a != Breaking::kStone;
            const double allowed = are_boards[touch.a] && are_boards[touch.b] ? kSunkBoardShare : kPiercedShare;
            if (has_no_joints || touch.buried > allowed) join(sets_.find(touch.a), sets_.find(touch.b));
        }
    }

    /// `leaf` is the mean volume of one.
    std::vector<Member> take(double leaf) {
        while (clusters_.size() > 1) {
            double volume = 0, leaves = 0;
            const Entry* least = nullptr;
            for (const Entry& entry : clusters_) {
                const Cluster& cluster = entry.second;
                if (cluster.breaking == Breaking::kNever || cluster.is_settled) continue;
                volume += cluster.volume;
                leaves += std::max(1.0, std::round(cluster.volume / leaf * 0.7));
                if (least == nullptr || cluster.volume < least->second.volume) least = &entry;
            }
            if (least == nullptr) break;
            const bool is_small = least->second.volume < kLeastMember * leaf;
            if (!is_small && leaves <= std::ceil(kMostMembers * volume / leaf)) break;
            if (const std::optional<std::uint32_t> host = host_of(*least, is_small)) {
                join(least->first, *host);
            } else {
                clusters_[least->first].is_settled = true;
            }
        }
        std::map<std::uint32_t, Member> members;
        for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
            members[sets_.find(body)].chunk.append(bodies_[body]);
            members[sets_.find(body)].breaking = clusters_[sets_.find(body)].breaking;
        }
        std::vector<Member> list;
        list.reserve(members.size());
        for (auto& [name, member] : members) list.push_back(std::move(member));
        return list;
    }

private:
    struct Cluster {
        double volume = 0;
        Breaking breaking = Breaking::kPlain;
        DAabb bounds;

        /// The area against each other cluster.
        std::map<std::uint32_t, double> contacts;
        bool is_settled = false;
    };
    using Entry = std::pair<const std::uint32_t, Cluster>;

    /// A trimming stays on what it touches most. Anything larger prefers a small neighbour, which keeps sizes even.
    [[nodiscard]] std::optional<std::uint32_t> host_of(const Entry& entry, bool is_small) const {
        std::optional<std::pair<double, std::uint32_t>> best;
        const auto offer = [&](std::uint32_t other, double merit) {
            const bool is_allowed =
                other != entry.first && (is_small || clusters_.at(other).breaking != Breaking::kNever);
            if (is_allowed && (!best || merit > best->first)) best = {merit, other};
        };
        for (const auto& [other, area] : entry.second.contacts)
            offer(other, is_small ? area : std::sqrt(area) / clusters_.at(other).volume);
        if (!best && is_small) {
            const DVec3 center = entry.second.bounds.center();
            for (const auto& [other, cluster] : clusters_)
                offer(other, -distance(center, min(max(center, cluster.bounds.low), cluster.bounds.high)));
        }
        return best ? std::optional(best->second) : std::nullopt;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        if (a == b) return;
        sets_.join(a, b);
        const std::uint32_t name = sets_.find(a), old_name = name == a ? b : a;
        const Cluster lost = std::move(clusters_.extract(old_name).mapped());
        Cluster& kept = clusters_[name];
        if (kept.breaking != Breaking::kNever && (lost.volume > kept.volume || lost.breaking == Breaking::kNever))
            kept.breaking = lost.breaking;
        kept.volume += lost.volume;
        kept.bounds.add(lost.bounds);
        for (const auto& [other, area] : lost.contacts) {
            clusters_[other].contacts.erase(old_name);
            if (other != name) clusters_[other].contacts[name] = kept.contacts[other] += area;
        }
    }

    std::vector<Chunk> bodies_;
    DisjointSets sets_;
    std::map<std::uint32_t, Cluster> clusters_;
};

class MemberFinder {
public:
    MemberFinder(const Solid& solid, CutMatter& matter, const Makeup& makeup, const MemberDef& def)
        : solid_(solid), matter_(matter), makeup_(makeup), def_(def), random_(def.seed) {}

    Members run() {
        for (Chunk& piece : matter_.pieces) add({.chunk = std::move(piece), .breaking = Breaking::kNever});
        double glazed = 0;
        for (Chunk& pane : matter_.panes) {
            const Spread spread = spread_in(pane);
            glazed += spread.extents().x * spread.extents().y;
            add({std::move(pane), pane_layout(spread), Breaking::kGlass, true});
        }
        const DVec3 size = solid_.bounds.size();
        const double outline = std::max(length(DVec3{size.x, 0, size.z}) * size.y, size.x * size.z);
        const bool is_window = def_.spares_frames && glazed > kGlazedShare * outline;
        double volume = 0;
        for (const Chunk& island : matter_.islands) volume += volume_of(island, matter_.body_weights);
        for (Chunk& island : matter_.islands) {
            if (is_window && breaking_of(island, solid_, makeup_) != Breaking::kGlass) {
                add({.chunk = std::move(island), .breaking = Breaking::kNever});
                continue;
            }
            for (Member& member : BodySorter(island, solid_, matter_, makeup_).take(volume / def_.leaves)) {
                member.layout = layout_for(member.breaking);
                add(std::move(member));
            }
        }
        return std::move(members_);
    }

private:
    Spread spread_in(const Chunk& chunk) { return spread_of(sample_matter(chunk, kMemberSamples, random_)); }

    [[nodiscard]] Layout layout_for(Breaking breaking) const {
        const auto with = [&](Pattern pattern, double roughness) {
            Layout layout = def_.layout;
            layout.pattern = pattern;
            layout.grain = normalize(def_.grain.value_or(layout.grain));
            layout.roughness = def_.varies_roughness ? roughness : 1;
            return layout;
        };
        switch (breaking) {
            case Breaking::kWood:
                return with(def_.grain ? Pattern::kSplinters : Pattern::kTimber, kWoodRoughness);
            case Breaking::kStone:
                return with(Pattern::kBalanced, 1);
            case Breaking::kPottery:
                return with(Pattern::kShards, kPotteryRoughness);
            case Breaking::kGlass:
                return with(Pattern::kShards, 0);
            default:
                return def_.layout;
        }
    }

    Layout pane_layout(const Spread& spread) {
        Layout layout = layout_for(Breaking::kGlass);
        layout.pattern = Pattern::kRadial;
        layout.facing = spread.axes[2];
        layout.radius = length(spread.extents()) / 2;
        const DVec3 aside =
            def_.center ? *def_.center - spread.center : random_.direction() * (kOffCenter * spread.extents().y);
        layout.center = spread.center + aside - layout.facing * dot(aside, layout.facing);
        return layout;
    }

    [[nodiscard]] std::optional<Cavity> cavity_of(const Member& member) {
        if (!makeup_.is_hollow || member.is_pane || member.breaking == Breaking::kNever) return std::nullopt;
        const Spread spread = spread_in(member.chunk);
        if (spread.extents().z < kLeastHollowed * min_component(solid_.bounds.size())) return std::nullopt;
        return find_cavity(members_.groups.back(), spread, makeup_.wall);
    }

    /// As a group of its own, and hollowed if it should be.
    void add(Member member) {
        member.group = static_cast<std::uint32_t>(members_.groups.size());
        std::vector<std::uint32_t> bodies;
        members_.groups.push_back(solid_of(member.chunk, solid_, bodies));
        const std::optional<Cavity> cavity = cavity_of(member);
        if (!cavity) {
            members_.list.push_back(std::move(member));
            return;
        }
        const bool is_wood = member.breaking == Breaking::kWood, is_box = cavity->rings.empty();
        member.layout.pattern = is_wood ? Pattern::kBoards : Pattern::kShards;
        members_.hollowing = is_box ? Hollowing::kSides : is_wood ? Hollowing::kStaves : Hollowing::kWall;
        if (members_.hollowing == Hollowing::kWall) {
            member.chunk = hollowed(std::move(member.chunk), solid_, *cavity, members_.cracks);
            members_.list.push_back(std::move(member));
            return;
        }
        const std::size_t first = members_.list.size();
        double volume = 0, area = 0;
        const int staves = 2 * std::clamp(def_.leaves * 3 / 8, 3, 8);
        for (Panel& panel :
             split_into_panels(std::exchange(member.chunk, {}), solid_, *cavity, staves, members_.cracks)) {
            Member& added = members_.list.emplace_back(member);
            added.chunk = std::move(panel.chunk);
            if (!def_.grain) added.layout.grain = panel.grain;
            // Boards are about equally wide, however thick the trim on their side is.
            const DVec3 extents = spread_in(added.chunk).extents();
            const double own = volume_of(added.chunk, matter_.body_weights);
            if (own > 0) added.fineness = extents.x * extents.y / own;
            volume += own;
            area += extents.x * extents.y;
        }
        for (Member& added : std::span(members_.list).subspan(first)) added.fineness *= volume / area;
    }

    const Solid& solid_;
    CutMatter& matter_;
    const Makeup& makeup_;
    const MemberDef& def_;
    physcore::Random random_;
    Members members_;
};

}  // namespace

Members find_members(const Solid& solid, CutMatter& matter, const Makeup& makeup, const MemberDef& def) {
    const auto is_plain = [](const Stuff& stuff) { return stuff.breaking == Breaking::kPlain; };
    if (makeup.is_hollow || !matter.panes.empty() || !matter.pieces.empty() ||
        !std::ranges::all_of(makeup.stuffs, is_plain))
        return MemberFinder(solid, matter, makeup, def).run();
    Members members;
    for (Chunk& island : matter.islands) members.list.push_back({std::move(island), def.layout});
    return members;
}

}  // namespace pipelines::cutting
