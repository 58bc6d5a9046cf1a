#include "pipelines/geometry/cutting/divider.h"

#include "physcore/math/random.h"
#include "physcore/math/trig.h"
#include "pipelines/geometry/cutting/contact.h"
#include "pipelines/geometry/cutting/islands.h"
#include "pipelines/geometry/cutting/joints.h"
#include "pipelines/geometry/cutting/split.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <queue>

namespace pipelines::cutting {

namespace {

/// For so few cells, cropping the chunk first costs more than it saves.
constexpr std::size_t kFewCells = 4;

Chunk box_chunk(const DAabb& box) {
    Chunk chunk;
    for (int corner = 0; corner < 8; ++corner) {
        chunk.positions.push_back({(corner & 1) != 0 ? box.high.x : box.low.x,
                                   (corner & 2) != 0 ? box.high.y : box.low.y,
                                   (corner & 4) != 0 ? box.high.z : box.low.z});
    }
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint32_t w = 1U << axis, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
        chunk.add({}, Chain{{w, w + u}, {w + u, 7}, {7, w + v}, {w + v, w}});
        chunk.add({}, Chain{{0, v}, {v, u + v}, {u + v, u}, {u, 0}});
    }
    return chunk;
}

class CellCarver {
public:
    CellCarver(std::span<const DVec3> sites, const Roughness& roughness, std::vector<Crack>& cracks)
        : sites_(sites), roughness_(roughness), cracks_(cracks), cells_(sites.size()), chunks_(sites.size()) {}

    std::vector<Chunk> run(const Chunk& chunk, physcore::Random& random) {
        const DAabb bounds = chunk.bounds();
        // Cells that meet only beyond this room shape no crack within the chunk.
        const Chunk room =
            box_chunk(bounds.grown(0.01 * bounds.diagonal() + 4 * roughness_.amplitude + 2 * roughness_.cell));
        std::vector<std::uint32_t> order(sites_.size());
        std::iota(order.begin(), order.end(), 0U);
        for (const std::uint32_t site : order) find_cell(site, room);
        for (const std::uint32_t site : order) {
            for (const std::uint32_t other : cells_[site].neighbours) add_crack(std::minmax(site, other), random);
        }
        carve(chunk, order);
        return std::move(chunks_);
    }

private:
    using Pair = std::pair<std::uint32_t, std::uint32_t>;

    struct Cell {
        /// The nearest first.
        std::vector<std::uint32_t> neighbours;
        DAabb bounds;
    };

    /// With `site` below.
    [[nodiscard]] Crack bisector(std::uint32_t site, std::uint32_t other, const Roughness& roughness = {},
                                 std::uint64_t seed = 0) const {
        return make_crack(lerp(sites_[site], sites_[other], 0.5), normalize(sites_[other] - sites_[site]), roughness,
                          seed);
    }

    void find_cell(std::uint32_t site, Chunk cell) {
        std::vector<std::pair<double, std::uint32_t>> others;
        for (std::uint32_t other = 0; other < sites_.size(); ++other) {
            if (other != site) others.emplace_back(length_squared(sites_[other] - sites_[site]), other);
        }
        std::ranges::make_heap(others, std::greater{});
        for (; !others.empty(); others.pop_back()) {
            std::ranges::pop_heap(others, std::greater{});
            const auto [apart, other] = others.back();
            const auto is_far = [&, limit = apart](DVec3 corner) {
                return 4 * length_squared(corner - sites_[site]) > limit;
            };
            if (std::ranges::none_of(cell.positions, is_far)) break;
            const Crack plane = bisector(site, other);
            if (std::ranges::any_of(cell.positions, [&](DVec3 corner) { return plane.height(corner) > 0; }))
                cell = split_flat(cell, plane, other).below;
        }
        for (const Chunk::Facet& facet : cell.facets) {
            if (facet.origin.is_cut()) cells_[site].neighbours.push_back(facet.origin.source);
        }
        const DAabb bounds = cell.bounds();
        cells_[site].bounds = bounds.grown(0.01 * bounds.diagonal() + roughness_.amplitude);
    }

    void add_crack(Pair pair, physcore::Random& random) {
        if (!crack_of_.try_emplace(pair, static_cast<std::uint32_t>(cracks_.size())).second) return;
        Crack& crack = cracks_.emplace_back(bisector(pair.first, pair.second, roughness_, random.next()));
        if (roughness_.amplitude == 0) return;
        for (const std::uint32_t site : {pair.first, pair.second}) {
            for (const std::uint32_t third : cells_[site].neighbours) {
                if (third != pair.first && third != pair.second) crack.limits.push_back(bisector(site, third).below());
            }
        }
    }

    /// The caps that this leaves are outside the cells, and go when those are cut out.
    [[nodiscard]] Chunk cropped(Chunk chunk, std::span<const std::uint32_t> sites) const {
        DAabb wanted;
        for (const std::uint32_t site : sites) wanted.add(cells_[site].bounds);
        const DAabb bounds = chunk.bounds();
        for (int axis = 0; axis < 3; ++axis) {
            DVec3 normal;
            normal[axis] = 1;
            if (!chunk.empty() && wanted.high[axis] < bounds.high[axis])
                chunk = split_flat(chunk, make_crack(wanted.high, normal), kNoIndex).below;
            if (!chunk.empty() && wanted.low[axis] > bounds.low[axis])
                chunk = split_flat(chunk, make_crack(wanted.low, normal), kNoIndex).above;
        }
        return chunk;
    }

    [[nodiscard]] Chunk cut_out(Chunk chunk, std::uint32_t site) const {
        for (const std::uint32_t other : cells_[site].neighbours) {
            if (chunk.empty()) break;
            const std::uint32_t index = crack_of_.at(std::minmax(site, other));
            Halves halves = split(chunk, cracks_[index], index);
            chunk = std::move(site < other ? halves.below : halves.above);
        }
        return chunk;
    }

    /// Halves the sites and crops the chunk to each half's cells, so that no cell is cut from all of it.
    void carve(const Chunk& chunk, std::span<std::uint32_t> sites) {
        if (sites.size() <= kFewCells) {
            for (const std::uint32_t site : sites) chunks_[site] = cut_out(cropped(chunk, {&site, 1}), site);
            return;
        }
        DAabb bounds;
        for (const std::uint32_t site : sites) bounds.add(sites_[site]);
        const int axis = largest_axis(bounds.size());
        std::ranges::stable_sort(sites, {}, [&](std::uint32_t site) { return sites_[site][axis]; });
        for (const auto half : {sites.first(sites.size() / 2), sites.subspan(sites.size() / 2)})
            carve(cropped(chunk, half), half);
    }

    std::span<const DVec3> sites_;
    Roughness roughness_;
    std::vector<Crack>& cracks_;
    std::vector<Cell> cells_;
    std::map<Pair, std::uint32_t> crack_of_;
    std::vector<Chunk> chunks_;
};

/// What lies nearest to each of the sites, which must all differ. Adds a crack for each pair of neighbours.
std::vector<Chunk> split_into_cells(const Chunk& chunk, std::span<const DVec3> sites, const Roughness& roughness,
                                    physcore::Random& random, std::vector<Crack>& cracks) {
    return CellCarver(sites, roughness, cracks).run(chunk, random);
}

/// An island below this share of the pieces that are being made is a sliver.
constexpr double kSliverShare = 0.15;

constexpr std::size_t kSamples = 384;
constexpr std::size_t kSamplesPerSite = 24;

constexpr int kAttempts = 8;
constexpr double kSlightFlaw = 0.12;

/// The section of a joint is measured on the samples, which takes more of them.
constexpr std::size_t kJointSamples = 1536;

/// A joint is worth pieces that are less even.
constexpr double kJointFlaw = 0.7;

/// More cells than this are never all free of strays, so they are cut only once.
constexpr int kMostCellsRetried = 8;

/// The side of the cubes, squares or lengths that a box divides into.
double piece_size(DVec3 extents, double count) {
    return std::max({extents.x / count, std::sqrt(extents.x * extents.y / count),
                     physcore::trig::cbrt(extents.x * extents.y * extents.z / count)});
}

/// At least one each, and the rest so that the largest piece is as small as can be.
std::vector<int> apportion(std::span<const Lump> lumps, int count) {
    std::vector<int> counts(lumps.size(), 1);
    std::priority_queue<std::pair<double, std::size_t>> loads;
    for (std::size_t index = 0; index < lumps.size(); ++index) loads.emplace(lumps[index].worth, index);
    for (auto given = std::ssize(lumps); given < count; ++given) {
        const std::size_t index = loads.top().second;
        loads.pop();
        loads.emplace(lumps[index].worth / ++counts[index], index);
    }
    return counts;
}

/// How many leaves a lump that is now cut into `count` ends as.
int leaves_of(const Lump& lump, int count, const DividerDef& def) {
    return std::max(count, static_cast<int>(std::lround(lump.worth * def.leaves)));
}

/// The lump with which a sliver shares the most area, or else the nearest.
std::size_t host_for(std::size_t sliver, std::span<const Lump> lumps, std::span<const DAabb> bounds,
                     std::span<const Crack> cracks, double reach) {
    const std::vector<Footprint> own = footprints_of(lumps[sliver].chunk, cracks);
    std::optional<std::tuple<double, double, std::size_t>> best;
    for (std::size_t other = 0; other < lumps.size(); ++other) {
        if (other == sliver || lumps[other].chunk.empty()) continue;
        Contact shared;
        if (bounds[other].overlaps(bounds[sliver].grown(reach))) {
            for (const Footprint& theirs : footprints_of(lumps[other].chunk, cracks)) {
                for (const Footprint& ours : own) shared += contact_between(ours, theirs, cracks);
            }
        }
        const std::tuple rank(shared.area, -distance(bounds[other].center(), bounds[sliver].center()), other);
        if (!best || rank > *best) best = rank;
    }
    return best ? std::get<2>(*best) : sliver;
}

}  // namespace

void Divider::add_islands(Chunk chunk, double worth, std::vector<Lump>& lumps) const {
    const std::size_t first = lumps.size();
    double total = 0;
    for (Chunk& island : split_into_islands(std::move(chunk), def_.reach)) {
        const double volume = volume_of(island, def_.body_weights);
        lumps.push_back({std::move(island), volume});
        total += std::max(volume, 0.0);
    }
    for (std::size_t index = first; index < lumps.size() && total > 0; ++index)
        lumps[index].worth = worth * std::max(lumps[index].volume, 0.0) / total;
}

int Divider::merge_slivers(std::vector<Lump>& lumps, double least_volume) const {
    const auto is_sliver = [&](const Lump& lump) { return !lump.chunk.empty() && lump.volume < least_volume; };
    if (std::ranges::none_of(lumps, is_sliver)) return 0;
    std::ranges::stable_sort(lumps, {}, &Lump::volume);
    std::vector<DAabb> bounds;
    bounds.reserve(lumps.size());
    for (const Lump& lump : lumps) bounds.push_back(lump.chunk.bounds());
    int merged = 0;
    for (std::size_t sliver = 0; sliver < lumps.size(); ++sliver) {
        if (!is_sliver(lumps[sliver])) continue;
        const std::size_t host = host_for(sliver, lumps, bounds, cracks_, def_.reach);
        if (host == sliver) break;
        const Lump lost = std::exchange(lumps[sliver], {});
        lumps[host] = {rejoin(std::move(lumps[host].chunk), lost.chunk), lumps[host].volume + lost.volume,
                       lumps[host].worth + lost.worth};
        bounds[host].add(bounds[sliver]);
        ++merged;
    }
    std::erase_if(lumps, [](const Lump& lump) { return lump.chunk.empty(); });
    return merged;
}

Roughness Divider::roughness_for(const Lump& lump, int count, const Spread& spread) const {
    const double size = piece_size(spread.extents(), count);
    const double roughness = def_.roughness * lump.layout.roughness;
    if (roughness == 0 || !(size > 0)) return {};
    const double cell = piece_size(spread.extents(), std::max<double>(count, lump.worth * def_.leaves)) / def_.detail;
    return {roughness * size, std::max(size / 3, 1.5 * cell), cell};
}

Divider::Attempt Divider::attempt(const Lump& lump, int count, const std::vector<DVec3>& samples, double stray,
                                  const PlannedCut* joint) {
    const std::size_t first_crack = cracks_.size();
    const Roughness roughness = joint != nullptr ? Roughness{} : roughness_for(lump, count, spread_of(samples));
    Attempt result;
    std::size_t planned = 2;
    if (lump.layout.pattern == Pattern::kVoronoi) {
        const std::vector<DVec3> sites = scatter_sites(samples, count, random_);
        planned = sites.size();
        for (Chunk& cell : split_into_cells(lump.chunk, sites, roughness, random_, cracks_))
            add_islands(std::move(cell), lump.worth / static_cast<double>(planned), result.lumps);
    } else {
        const PlannedCut plan = joint != nullptr ? *joint : plan_cut(lump.layout, samples, count, stray, random_);
        cracks_.push_back(make_crack(plan.point, plan.normal, roughness, random_.next()));
        Halves halves = split(lump.chunk, cracks_.back(), static_cast<std::uint32_t>(first_crack));
        add_islands(std::move(halves.below), lump.worth * plan.share, result.lumps);
        add_islands(std::move(halves.above), lump.worth * (1 - plan.share), result.lumps);
    }
    // A joint frees what it frees, such as all four legs, so it is judged by the leaves and not by this level.
    const int judged = joint != nullptr ? leaves_of(lump, count, def_) : count;
    const int slivers = merge_slivers(result.lumps, kSliverShare * lump.volume / judged);
    result.cracks.assign(cracks_.begin() + static_cast<std::ptrdiff_t>(first_crack), cracks_.end());
    cracks_.resize(first_crack);
    if (result.lumps.size() < 2) return {};
    for (Lump& part : result.lumps) {
        part.member = lump.member;
        part.layout = lump.layout;
    }

    result.counts = apportion(result.lumps, count);
    const std::vector<int> shares = apportion(result.lumps, judged);
    double load = 0;
    for (std::size_t index = 0; index < result.lumps.size(); ++index)
        load = std::max(load, result.lumps[index].worth / shares[index] * judged / lump.worth);
    const auto beyond = [&](std::size_t wanted) {
        return static_cast<double>(std::max(result.lumps.size(), wanted) - wanted);
    };
    result.flaw = std::max(load - 1, 0.0) + 0.5 * beyond(judged) + 0.05 * beyond(planned) + 0.15 * slivers;
    return result;
}

/// Gives nothing when it has no joint. The lump then gets the grain of its longest axis.
Divider::Attempt Divider::part_at_joint(Lump& lump, int count, const std::vector<DVec3>& samples) {
    const Spread spread = spread_of(samples);
    if (!fills_its_box(lump.volume, spread)) {
        const std::vector<PlannedCut> joints =
            plan_joints(lump.chunk, samples, lump.volume, leaves_of(lump, count, def_));
        for (std::size_t index = 0; index < std::min<std::size_t>(joints.size(), kAttempts); ++index) {
            Attempt next = attempt(lump, count, samples, 0, &joints[index]);
            if (!next.lumps.empty() && next.flaw < kJointFlaw) return next;
        }
    }
    lump.layout.pattern = Pattern::kSplinters;
    lump.layout.grain = spread.axes[0];
    return {};
}

void Divider::divide(Lump lump, int count, std::vector<Lump>& out) {
    Attempt best;
    if (count > 1 && lump.volume > 0) {
        const bool cells = lump.layout.pattern == Pattern::kVoronoi;
        const bool is_timber = lump.layout.pattern == Pattern::kTimber;
        const std::size_t wanted = std::max(is_timber ? kJointSamples : kSamples, cells ? kSamplesPerSite * count : 0);
        const std::vector<DVec3> samples = sample_matter(lump.chunk, wanted, random_);
        if (is_timber) best = part_at_joint(lump, count, samples);
        const int attempts = !best.lumps.empty()          ? 0
                             : !cells                     ? kAttempts
                             : count <= kMostCellsRetried ? kAttempts / 2
                                                          : 1;
        for (int round = 0; round < attempts && (best.lumps.empty() || best.flaw > kSlightFlaw); ++round) {
            Attempt next = attempt(lump, count, samples, static_cast<double>(round) / kAttempts);
            if (!next.lumps.empty() && (best.lumps.empty() || next.flaw < best.flaw)) best = std::move(next);
        }
        // The halves of something built may have joints where the whole showed none.
        if (is_timber && !fills_its_box(lump.volume, spread_of(samples))) {
            for (Lump& part : best.lumps) part.layout.pattern = Pattern::kTimber;
        }
    }
    if (best.lumps.empty()) {
        out.push_back(std::move(lump));
        return;
    }
    lump = {};
    std::ranges::move(best.cracks, std::back_inserter(cracks_));
    for (std::size_t index = 0; index < best.lumps.size(); ++index)
        divide(std::move(best.lumps[index]), best.counts[index], out);
}

}  // namespace pipelines::cutting
