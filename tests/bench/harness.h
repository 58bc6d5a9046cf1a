#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace bench {

enum class Clock {
    /// Processor time of this process, which other work on the machine disturbs least. For one thread.
    kCpu,
    kWall,
};

double seconds(Clock clock, const std::function<void()>& work);

/// Runs the contestants in turn, `rounds` times over, so that all meet the same noise. Gives each one's median seconds.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds, Clock clock = Clock::kCpu);

/// Prints the closing line, `{"name": NAME, "speedup": X}`, with the lowest of the cases' speedups.
void print_verdict(std::string_view name, std::span<const double> speedups);

}  // namespace bench
