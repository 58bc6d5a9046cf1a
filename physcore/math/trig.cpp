#include "physcore/math/trig.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace physcore::trig {
namespace {

/// Taylor terms of sin (first = 1) or cos (first = 0): enough for |x| <= pi/4.
constexpr std::array<double, 9> taylor_terms(int first) {
    std::array<double, 9> terms{1};
    for (int k = 1; k < 9; ++k) terms[k] = -terms[k - 1] / ((2 * k + first) * (2 * k + first - 1));
    return terms;
}

/// Taylor terms of atan: enough for |x| <= tan(pi/16).
constexpr std::array<double, 12> arctangent_terms() {
    std::array<double, 12> terms{};
    for (int k = 0; k < 12; ++k) terms[k] = (k % 2 == 0 ? 1.0 : -1.0) / (2 * k + 1);
    return terms;
}

template <std::size_t N>
double horner(const std::array<double, N>& terms, double x) {
    double sum = 0;
    for (std::size_t k = N; k-- > 0;) sum = sum * x + terms[k];
    return sum;
}

/// sin(angle + quarter_turns pi/2).
double shifted_sine(double angle, int quarter_turns) {
    // pi/2 in two parts. The first has 33 bits, so its product with a count of turns is exact (Cody and Waite).
    constexpr double kHalfPiHigh = 1.57079632673412561417;
    constexpr double kHalfPiLow = 6.07710050650619224932e-11;
    static constexpr auto kSine = taylor_terms(1);
    static constexpr auto kCosine = taylor_terms(0);
    if (!std::isfinite(angle)) return std::nan("");
    const double turns = std::floor(angle * (2 / kPi) + 0.5);
    const double x = (angle - turns * kHalfPiHigh) - turns * kHalfPiLow;
    const int quadrant = (static_cast<int>(turns - 4 * std::floor(turns / 4)) + quarter_turns) & 3;
    const double value = (quadrant & 1) != 0 ? horner(kCosine, x * x) : x * horner(kSine, x * x);
    return quadrant >= 2 ? -value : value;
}

/// For 0 <= x <= 1. Halves the angle twice, so that the series converges quickly.
double arctangent(double x) {
    static constexpr auto kTerms = arctangent_terms();
    x = x / (1 + std::sqrt(1 + x * x));
    x = x / (1 + std::sqrt(1 + x * x));
    return 4 * x * horner(kTerms, x * x);
}

}  // namespace

double sin(double angle) { return shifted_sine(angle, 0); }

double cos(double angle) { return shifted_sine(angle, 1); }

double atan2(double y, double x) {
    const double across = std::abs(x);
    const double up = std::abs(y);
    if (across == 0 && up == 0) return 0;
    const double acute = up <= across ? arctangent(up / across) : kPi / 2 - arctangent(across / up);
    return std::copysign(x < 0 ? kPi - acute : acute, y);
}

double acos(double cosine) {
    const double c = std::clamp(cosine, -1.0, 1.0);
    return atan2(std::sqrt((1 - c) * (1 + c)), c);
}

double cbrt(double value) {
    if (value == 0 || !std::isfinite(value)) return value;
    int exponent = 0;
    std::frexp(value, &exponent);
    // Within a factor of two of the root, from where Newton's method needs seven steps.
    double root = std::copysign(std::ldexp(1.0, exponent / 3), value);
    for (int step = 0; step < 8; ++step) root -= (root - value / (root * root)) / 3;
    return root;
}

}  // namespace physcore::trig
