#include "physcore/broad_phase/broad_phase.h"

#include "physcore/math/random.h"
#include "tests/support/constants.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <set>

namespace physcore {
namespace {

/// When `box`, grown by `slack`, first touches `target`.
std::optional<double> entry_distance(const Aabb& box, Vec3 direction, double limit, const Aabb& target, double slack) {
    double enter = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = double{target.low[axis]} - box.high[axis] - slack;
        const double high = double{target.high[axis]} - box.low[axis] + slack;
        if (direction[axis] == 0) {
            if (low > 0 || high < 0) return std::nullopt;
            continue;
        }
        enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
        limit = std::min(limit, std::max(low / direction[axis], high / direction[axis]));
    }
    return enter <= limit ? std::optional(enter) : std::nullopt;
}

/// Drives a broad phase at random, beside a plain list of what it should hold.
class BroadPhases : public testing::TestWithParam<BroadPhaseType> {
protected:
    static constexpr ProxyId kSlots = 150;

    struct Slot {
        std::optional<Aabb> box;
        bool is_static = false;
    };

    /// On a coarse grid, so that many boxes just touch.
    Vec3 grid_point(double reach) {
        const DVec3 p = random.in_cube(reach * 2);
        return to_float(DVec3{std::round(p.x), std::round(p.y / 3), std::round(p.z)} * 0.5);
    }

    Aabb random_box() {
        const Vec3 low = origin + grid_point(random.below(50) == 0 ? 500 : 10);
        return {low, low + abs(grid_point(random.below(20) == 0 ? 30 : 3))};
    }

    void change_one() {
        const ProxyId id = random.below(kSlots);
        Slot& slot = slots[id];
        const std::uint32_t action = random.below(20);
        if (!slot.box) {
            slot = {random_box(), random.below(4) == 0};
            phase->add(id, *slot.box, slot.is_static);
        } else if (action == 0) {
            phase->remove(id);
            slot.box.reset();
        } else if (action == 1) {
            phase->refresh(id);
        } else {
            const Vec3 step = grid_point(action < 10 ? 0.4 : 1.5);
            slot.box = action == 2 ? random_box() : Aabb{slot.box->low + step, slot.box->high + step};
            phase->move(id, *slot.box);
            return;
        }
        std::erase_if(known, [&](ProxyPair pair) { return pair.a == id || pair.b == id; });
    }

    void expect_new_pairs() {
        std::set<ProxyPair> now;
        std::vector<ProxyPair> expected;
        for (ProxyId a = 0; a < kSlots; ++a) {
            for (ProxyId b = a + 1; b < kSlots && slots[a].box; ++b) {
                if (!slots[b].box || (slots[a].is_static && slots[b].is_static)) continue;
                if (!slots[a].box->overlaps(*slots[b].box)) continue;
                now.insert({a, b});
                if (!known.contains({a, b})) expected.push_back({a, b});
            }
        }
        phase->find_new_pairs(pairs);
        ASSERT_EQ(pairs, expected);
        pairs_seen += pairs.size();
        known = now;
    }

    void expect_queries() {
        const Aabb box = random_box();
        const Vec3 direction = random.below(3) == 0 ? Vec3{0, 0, -1} : to_float(random.direction());
        const float limit = random.below(2) == 0 ? 6 : tests::kInfinity;
        std::multiset<ProxyId> overlapped;
        std::multiset<ProxyId> swept;
        EXPECT_TRUE(phase->overlap(box, [&](ProxyId id) { return overlapped.insert(id), true; }));
        EXPECT_TRUE(
            phase->sweep(box, direction, limit, [&](ProxyId id) { return swept.insert(id), tests::kInfinity; }));

        const auto entry = [&](ProxyId id, double slack) {
            return slots[id].box ? entry_distance(box, direction, limit, *slots[id].box, slack) : std::nullopt;
        };
        double nearest = tests::kInfinity;
        for (ProxyId id = 0; id < kSlots; ++id) {
            ASSERT_EQ(overlapped.count(id), slots[id].box && slots[id].box->overlaps(box) ? 1U : 0U);
            ASSERT_GE(swept.count(id), entry(id, 0) ? 1U : 0U);
            ASSERT_LE(swept.count(id), entry(id, 0.01) ? 1U : 0U);
            nearest = std::min(nearest, entry(id, 0).value_or(tests::kInfinity));
        }
        double clipped = tests::kInfinity;
        phase->sweep(box, direction, limit, [&](ProxyId id) {
            clipped = std::min(clipped, entry(id, 0).value_or(tests::kInfinity));
            return static_cast<float>(clipped * 1.000001);
        });
        EXPECT_EQ(clipped, nearest);
    }

    void churn() {
        for (int round = 0; round < 300 && !HasFailure(); ++round) {
            for (std::uint32_t count = random.below(round % 5 == 0 ? 300 : 6); count > 0; --count) change_one();
            expect_queries();
            expect_new_pairs();
            expect_queries();
        }
        EXPECT_GT(pairs_seen, 1000U);
    }

    std::unique_ptr<BroadPhase> phase = make_broad_phase(GetParam());
    Random random{7};
    Vec3 origin;
    std::vector<Slot> slots{kSlots};
    std::set<ProxyPair> known;
    std::vector<ProxyPair> pairs;
    std::size_t pairs_seen = 0;
};

TEST_P(BroadPhases, MatchBruteForceUnderRandomChanges) { churn(); }

TEST_P(BroadPhases, MatchBruteForceFarFromTheOrigin) {
    origin = {3000, -200, -9000};
    churn();
}

TEST_P(BroadPhases, StopWhenAsked) {
    const Aabb box{{0, 0, 0}, {1, 1, 1}};
    EXPECT_TRUE(phase->overlap(box, [](ProxyId) { return false; }));
    for (ProxyId id = 0; id < 40; ++id) phase->add(id, box, id % 2 == 0);
    phase->find_new_pairs(pairs);
    int visits = 0;
    EXPECT_FALSE(phase->overlap(box, [&](ProxyId) { return ++visits < 3; }));
    EXPECT_FALSE(phase->sweep(box, {1, 0, 0}, 5, [&](ProxyId) { return ++visits, -1.0f; }));
    EXPECT_EQ(visits, 4);
}

TEST_P(BroadPhases, HoldManyEqualPointsAndTheLargestBox) {
    constexpr ProxyId kPoints = 20'000;
    for (ProxyId id = 0; id < kPoints; ++id) phase->add(id, {{1, 2, 3}, {1, 2, 3}}, true);
    const Aabb everything = round_outward({{-1e300, -1e300, -1e300}, {1e300, 1e300, 1e300}});
    phase->add(kPoints, everything, false);
    ProxyId found = 0;
    phase->overlap(everything, [&](ProxyId) { return ++found, true; });
    EXPECT_EQ(found, kPoints + 1);
}

TEST_P(BroadPhases, CanBeEmptiedAndFilledAgain) {
    for (int round = 0; round < 3; ++round) {
        for (int count = 0; count < 300; ++count) change_one();
        expect_new_pairs();
        for (ProxyId id = 0; id < kSlots; ++id) {
            if (slots[id].box) phase->remove(id);
            slots[id].box.reset();
        }
        expect_new_pairs();
        expect_queries();
    }
}

INSTANTIATE_TEST_SUITE_P(Each, BroadPhases,
                         testing::Values(BroadPhaseType::kAabbTree, BroadPhaseType::kSweepAndPrune,
                                         BroadPhaseType::kQuadtree));

TEST(RoundOutward, GivesTheNearestFloatsOutside) {
    const Aabb box = round_outward({{3000.0001, -3000.0001, 1}, {3000.0001, -3000.0001, 2}});
    const float next = std::nextafter(3000.0f, 4000.0f);
    EXPECT_EQ(box, (Aabb{{3000, -next, 1}, {next, -3000, 2}}));
}

}  // namespace
}  // namespace physcore
