#pragma once

#include "tests/bench/harness.h"
#include "tests/bench/simulation/engine.h"

#include <vector>

namespace bench {

/// From the command line: `[alone] [TICKS]`.
struct Options {
    /// Runs physcore only and gives no verdict, for profiling.
    bool alone = false;
    int ticks = 300;
};

/// Exits with a usage message when it does not understand.
Options parse_options(int argc, char** argv);

/// Steps the engines in turns of a few ticks, so that all meet the same noise. Gives each one's milliseconds a tick.
std::vector<double> race_ticks(const std::vector<Engine*>& engines, int ticks, Clock clock = Clock::kCpu);

/// Prints what a second thread gains on `scene`.
void print_second_thread(const Scene& scene, int ticks);

}  // namespace bench
