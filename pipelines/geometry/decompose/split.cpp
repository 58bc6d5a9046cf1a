#include "pipelines/geometry/decompose/split.h"

#include <algorithm>
#include <cstdlib>
double P(const char* n, double d);
namespace pipelines::decomposition {
namespace {

constexpr std::size_t kScoredVertices = 48;

struct FacePlane {
    CutPlane plane;
    double area = 0;
};

class Splitter {
public:
    Splitter(Fitter& fitter, Knife& knife, physcore::Random* variation)
        : fitter_(fitter), knife_(knife), variation_(variation) {}

    /// Empty when no plane divides the piece.
    std::vector<Patch> best_cut(const Piece& piece) {
        planes_.clear();
        add_face_planes(piece);
        add_planes_through_hollow(piece);
        const double volume = piece.target.volume();
        const double area = padding(piece.target);
        std::vector<Patch> best;
        double best_cost = TriangleTree::kNoLimit;
        for (const CutPlane& plane : planes_) {
            std::vector<Patch> lumps = knife_.cut(piece.art, plane);
            if (lumps.empty()) continue;
            double cost = 0;
            for (const Patch& lump : lumps) {
                fitter_.wrap(lump.points, hull_, kScoredVertices);
                cost += cost_of(hull_, volume + area);
            }
            static const double noise = P("NOISE", 0.1);
            if (variation_ != nullptr) cost *= variation_->uniform(1, 1 + noise);
            if (cost < best_cost) {
                best_cost = cost;
                best = std::move(lumps);
            }
        }
        return best;
    }

private:
    double padding(const Polytope& hull) const {
        double area = 0;
        for (const auto& face : hull.faces) area += length(area_vector(hull.corners(face)));
        static const double pad = P("PAD", 0.3);
        return area * fitter_.tolerance() * pad;
    }

    double cost_of(const Polytope& hull, double whole) {
        double deepest = 0;
        for (const auto& face : hull.faces) {
            const Corners c = hull.corners(face);
            deepest = std::max({deepest, fitter_.field().rough_distance(centroid(c)),
                                fitter_.field().rough_distance((c[0] + c[1]) * 0.5)});
        }
        const double share = (hull.volume() + padding(hull)) / whole;
        const double depth = deepest / fitter_.tolerance();
        static const double a = P("A", 0.1), b = P("B", 0.1), c = P("C", 0.1), th = P("TH", 1.4);
        return share * (1 + a * share + b * std::sqrt(std::max(depth - 0.7, 0.0)) + (depth > th ? c : 0));
    }

    void add_plane(DVec3 normal, DVec3 point) {
        const CutPlane plane{normal, dot(normal, point)};
        const bool known = std::ranges::any_of(planes_, [&](const CutPlane& other) {
            return std::abs(dot(other.normal, normal)) > 0.995 &&
                   std::abs(other.height(point)) < 0.3 * fitter_.tolerance();
        });
        if (!known) planes_.push_back(plane);
    }

    /// The planes of the largest faces that look into a hollow: cuts along them take an L or a shelf apart cleanly.
    void add_face_planes(const Piece& piece) {
        const double tolerance = fitter_.tolerance();
        std::vector<std::pair<double, std::uint32_t>> order;
        for (std::uint32_t index = 0; index < piece.art.triangles.size(); ++index) {
            double size = length_squared(area_vector(corners_of(piece.art.points, piece.art.triangles[index])));
            if (variation_ != nullptr) size *= variation_->uniform(0.1, 1);
            if (size > 0) order.emplace_back(-size, index);
        }
        std::ranges::sort(order);
        static const std::size_t most = P("FP", 10);
        for (const auto& [size, index] : order) {
            const Corners corners = corners_of(piece.art.points, piece.art.triangles[index]);
            const DVec3 normal = normalize(area_vector(corners));
            const auto is_in_front = [&](DVec3 vertex) { return dot(normal, vertex - corners[0]) > 1.5 * tolerance; };
            if (std::ranges::any_of(piece.target.vertices, is_in_front)) add_plane(normal, centroid(corners));
            if (planes_.size() == most) break;
        }
    }

    /// For curved art: planes through the deepest point of the hollow, and across the piece's length.
    void add_planes_through_hollow(const Piece& piece) {
        const Polytope& hull = piece.target;
        Standoff deepest{hull.bounds.center()};
        DVec3 along{1, 0, 0};
        DVec3 outward{0, 1, 0};
        for (const auto& face : hull.faces) {
            const Corners c = hull.corners(face);
            for (int edge = 0; edge < 3; ++edge) {
                for (const double t : {0.2, 0.5}) {
                    const DVec3 point = lerp(c[edge], c[(edge + 1) % 3], t);
                    if (const double depth = fitter_.field().rough_distance(point); depth > deepest.distance) {
                        deepest = {point, {}, depth};
                        along = normalize(c[(edge + 1) % 3] - c[edge]);
                        outward = face.normal;
                    }
                }
            }
        }
        const Standoff hollow =
            fitter_.field().farthest({deepest.position, deepest.position, deepest.position}, 0, TriangleTree::kNoLimit);
        const DVec3 bottom = hollow.distance > 0 ? hollow.nearest : deepest.position;
        add_plane(along, deepest.position);
        add_plane(along, bottom);
        for (const DVec3 axis : {DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}, along}) {
            add_plane(axis, bottom);
            const auto [low, high] = std::ranges::minmax(hull.vertices, {}, [&](DVec3 v) { return dot(axis, v); });
            static const int n = P("NP", 3);
            const double shift = variation_ != nullptr ? variation_->uniform(-0.5, 0.5) : 0;
            for (int i = 1; i <= n; ++i) add_plane(axis, lerp(low, high, (i + shift) / (n + 1)));
        }
    }

    Fitter& fitter_;
    Knife& knife_;
    physcore::Random* variation_;
    std::vector<CutPlane> planes_;
    Polytope hull_;
};

}  // namespace

Split split_until_fit(std::vector<Patch> patches, Fitter& fitter, Knife& knife, std::size_t limit,
                      physcore::Random* variation) {
    Split split;
    Pieces open;
    const auto admit = [&](std::vector<Patch> lumps) {
        for (Patch& lump : lumps) {
            Piece piece{std::move(lump)};
            fitter.wrap(piece.art.points, piece.target);
            auto cover = fitter.fit(piece.target);
            if (cover) piece.cover = std::move(*cover);
            (cover ? split.pieces : open).push_back(std::move(piece));
        }
    };
    admit(std::move(patches));
    Splitter splitter(fitter, knife, variation);
    while (!open.empty()) {
        const auto largest =
            std::ranges::max_element(open, {}, [](const Piece& piece) { return piece.target.bounds.diagonal(); });
        Piece piece = std::move(*largest);
        open.erase(largest);
        const bool has_room = split.pieces.size() + open.size() + 1 < limit;
        if (std::vector<Patch> lumps = has_room ? splitter.best_cut(piece) : std::vector<Patch>{}; !lumps.empty()) {
            admit(std::move(lumps));
            continue;
        }
        piece.cover = fitter.fit_loosely(piece.target);
        split.pieces.push_back(std::move(piece));
        ++split.unfinished;
    }
    return split;
}

}  // namespace pipelines::decomposition
