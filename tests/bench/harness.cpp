#include "tests/bench/harness.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace bench {
namespace {

double now(Clock clock) {
    if (clock == Clock::kCpu) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

double seconds(Clock clock, const std::function<void()>& work) {
    const double start = now(clock);
    work();
    return now(clock) - start;
}

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds, Clock clock) {
    std::vector<std::vector<double>> times(contestants.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < contestants.size(); ++index) {
            times[index].push_back(seconds(clock, contestants[index]));
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& samples : times) {
        std::ranges::sort(samples);
        medians.push_back(samples[samples.size() / 2]);
    }
    return medians;
}

void print_verdict(std::string_view name, std::span<const double> speedups) {
    fmt::print("{{\"name\": \"{}\", \"speedup\": {:.2f}}}\n", name, *std::ranges::min_element(speedups));
}

}  // namespace bench
