// The three broad phases on the same moving boxes, and Bullet's dynamic tree driven as ours is. The speedup is that
// tree's time over our AABB tree's, for moving boxes and finding the new pairs.

#include "physcore/broad_phase/broad_phase.h"

#include "physcore/broad_phase/tree_broad_phase.h"
#include "physcore/math/random.h"
#include "tests/bench/harness.h"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace {

using namespace physcore;

constexpr ProxyId kBoxCount = 10'000;
constexpr int kTicks = 2;
constexpr int kRays = 200;
constexpr int kRounds = 9;

class BulletTree {
public:
    void insert(ProxyId id, const Aabb& box) {
        leaves_[id] = tree_.insert(volume(box), nullptr);
        leaves_[id]->dataAsInt = static_cast<int>(id);
    }
    void move(ProxyId id, const Aabb& box) {
        btDbvtVolume moved = volume(box);
        tree_.update(leaves_[id], moved);
    }
    void erase(ProxyId id) { tree_.remove(leaves_[id]); }

    bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const {
        Collector collector(visit);
        tree_.collideTVNoStackAlloc(tree_.m_root, volume(box), stack_, collector);
        return true;
    }
    static bool sweep(BoxCast& /*cast*/, FunctionRef<float(ProxyId)> /*visit*/) { std::abort(); }

private:
    struct Collector : btDbvt::ICollide {
        explicit Collector(FunctionRef<bool(ProxyId)> callback) : visit(callback) {}
        void Process(const btDbvtNode* leaf) override { visit(static_cast<ProxyId>(leaf->dataAsInt)); }
        FunctionRef<bool(ProxyId)> visit;
    };

    static btDbvtVolume volume(const Aabb& box) {
        return btDbvtVolume::FromMM({box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z});
    }

    btDbvt tree_;
    std::vector<btDbvtNode*> leaves_{kBoxCount};
    mutable btNodeStack stack_;
};

struct Scene {
    const char* name;

    /// Of the space that the one-metre boxes are in.
    Vec3 half_size;

    /// Every so-manyth box moves, by up to `step` along each axis.
    ProxyId stride;
    float step;
};

class Contestant {
public:
    Contestant(std::unique_ptr<BroadPhase> phase, const Scene& scene) : phase_(std::move(phase)), scene_(scene) {
        for (ProxyId id = 0; id < kBoxCount; ++id) {
            const Vec3 center = random_point();
            phase_->add(id, Aabb{center, center}.grown(0.5f), false);
        }
        phase_->find_new_pairs(pairs_);
    }

    void tick() {
        for (int round = 0; round < kTicks; ++round) {
            for (ProxyId id = 0; id < kBoxCount; id += scene_.stride) {
                const Vec3 step = to_float(random_.in_cube(scene_.step));
                phase_->move(id, {phase_->box(id).low + step, phase_->box(id).high + step});
            }
            phase_->find_new_pairs(pairs_);
            pair_count_ += pairs_.size();
        }
    }

    /// For the closest box within 20 m.
    void cast_rays() {
        for (int ray = 0; ray < kRays; ++ray) {
            const Vec3 origin = random_point();
            const Vec3 direction = to_float(random_.direction());
            const BoxCast cast({origin, origin}, direction, 20);
            phase_->sweep({origin, origin}, direction, 20, [&](ProxyId id) { return cast.entry(phase_->box(id)); });
        }
    }

    [[nodiscard]] std::size_t pair_count() const { return pair_count_; }

private:
    Vec3 random_point() { return multiply(to_float(random_.in_cube(1)), scene_.half_size); }

    std::unique_ptr<BroadPhase> phase_;
    Scene scene_;
    Random random_{1};
    std::vector<ProxyPair> pairs_;
    std::size_t pair_count_ = 0;
};

double compare(const Scene& scene) {
    Contestant tree(make_broad_phase(BroadPhaseType::kAabbTree), scene);
    Contestant sorted(make_broad_phase(BroadPhaseType::kSweepAndPrune), scene);
    Contestant quadtree(make_broad_phase(BroadPhaseType::kQuadtree), scene);
    Contestant bullet(std::make_unique<TreeBroadPhase<BulletTree>>(), scene);
    const std::vector<double> ticks = bench::race(
        {[&] { tree.tick(); }, [&] { sorted.tick(); }, [&] { quadtree.tick(); }, [&] { bullet.tick(); }}, kRounds);
    const std::vector<double> rays =
        bench::race({[&] { tree.cast_rays(); }, [&] { sorted.cast_rays(); }, [&] { quadtree.cast_rays(); }}, kRounds);
    for (const Contestant* other : {&sorted, &quadtree, &bullet}) {
        if (other->pair_count() == tree.pair_count()) continue;
        fmt::print(stderr, "{}: the broad phases found different pairs\n", scene.name);
        std::exit(1);
    }
    const double ms = 1e3 / kTicks;
    const double us = 1e6 / kRays;
    fmt::print("{:<22} tick, ms {:.2f} / {:.2f} / {:.2f} (Bullet's tree {:.2f}); ray, us {:.2f} / {:.2f} / {:.2f}\n",
               scene.name, ticks[0] * ms, ticks[1] * ms, ticks[2] * ms, ticks[3] * ms, rays[0] * us, rays[1] * us,
               rays[2] * us);
    return ticks[3] / ticks[0];
}

}  // namespace

int main() {
    constexpr std::array kScenes{
        Scene{"field, 1% moving", {100, 2, 100}, 100, 0.1f}, Scene{"field, all moving", {100, 2, 100}, 1, 0.1f},
        Scene{"cloud, all creeping", {25, 25, 25}, 1, 0.01f}, Scene{"cloud, all fast", {25, 25, 25}, 1, 1},
        Scene{"tower, all moving", {4, 500, 4}, 1, 0.1f}};
    fmt::print("{} boxes: AABB tree / sweep-and-prune / quadtree\n", kBoxCount);
    std::array<double, kScenes.size()> speedups{};
    std::ranges::transform(kScenes, speedups.begin(), compare);
    bench::print_verdict("broad-phase", speedups);
}
