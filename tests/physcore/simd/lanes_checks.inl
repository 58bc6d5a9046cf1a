// Compares the lanes with scalar arithmetic. Included by one test file for each way of building them.

using Lanes = std::array<float, 8>;

struct Results {
    std::vector<Lanes> values;
    std::vector<unsigned> masks;
};

#define PHYSCORE_KERNEL "tests/physcore/simd/lanes_kernel.inl"
#include "physcore/simd/compile_kernel.inl"

void check_arithmetic(bool use_avx2) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const Lanes first{0.1f, -0.0f, 0.0f, 3, nan, 1, -1e-40f, 1e30f};
    const Lanes second{0.7f, 0.0f, -0.0f, 3, 1, nan, 7, -1e30f};
    const Results results = PHYSCORE_DISPATCH(use_avx2, apply_all(first, second));
    for (int lane = 0; lane < 8; ++lane) {
        const float a = first[lane];
        const float b = second[lane];
        const std::array values{
            a + b,         a - b,         a * b + a,    a / b, -a, std::abs(a), std::sqrt(std::abs(a)),
            a < b ? a : b, a > b ? a : b, a < b ? 2 : b};
        for (std::size_t index = 0; index < values.size(); ++index) {
            const float found = results.values[index][lane];
            if (std::isnan(found) && std::isnan(values[index])) continue;
            EXPECT_EQ(std::bit_cast<std::uint32_t>(found), std::bit_cast<std::uint32_t>(values[index])) << index;
        }
        const std::array masks{(a < b), a <= b, (a > b), a >= b, a == b, a < b || a > b, a == b, a < b};
        for (std::size_t index = 0; index < masks.size(); ++index) {
            EXPECT_EQ((results.masks[index] >> lane & 1) != 0, masks[index]) << index;
        }
    }
}

void check_memory(bool use_avx2) {
    const std::array<std::uint8_t, 8> bytes{0, 1, 127, 128, 255, 9, 200, 3};
    EXPECT_EQ(PHYSCORE_DISPATCH(use_avx2, widen(bytes.data())), (Lanes{0, 1, 127, 128, 255, 9, 200, 3}));

    const std::array<float, 16> values{9, 4, 0, 7, 50, 4, 60, 70, 3, 0, 80, 90, 51, 8, 52, 1e-30f};
    const std::array<std::uint16_t, 8> words{0x0f0, 0x781, 0x872, 0xf03, 0xf0ff, 0x999, 0xabc, 0xde4};
    for (int nibble = 0; nibble < 3; ++nibble) {
        const Lanes picked = PHYSCORE_DISPATCH(use_avx2, look_up(values.data(), words.data(), nibble));
        for (int lane = 0; lane < 8; ++lane) EXPECT_EQ(picked[lane], values[words[lane] >> 4 * nibble & 15]);
    }
    EXPECT_EQ(PHYSCORE_DISPATCH(use_avx2, rank_lanes(values.data(), 10)),
              (std::vector<std::uint32_t>{2, 9, 15, 8, 1, 5, 3, 13, 0}));

    std::array<std::array<float, 5>, 8> table{};
    std::array<float*, 8> rows{};
    for (int row = 0; row < 8; ++row) {
        table[row] = {-1, static_cast<float>(row), 1, 0, 10};
        rows[row] = table[row].data();
    }
    PHYSCORE_DISPATCH(use_avx2, update_rows(rows.data()));
    for (int row = 0; row < 8; ++row) {
        const auto x = static_cast<float>(row);
        EXPECT_EQ(table[row], (std::array<float, 5>{-1, 3, -3 * x, 2 * x - 1, 10 + x}));
    }
}
