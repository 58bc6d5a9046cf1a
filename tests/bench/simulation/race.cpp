#include "tests/bench/simulation/race.h"

#include "tests/support/thread_pool.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace bench {

Options parse_options(int argc, char** argv) {
    Options options;
    for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
        const char* start = argument.data();
        const char* end = start + argument.size();
        if (argument == "alone") {
            options.alone = true;
        } else if (std::from_chars(start, end, options.ticks).ptr != end || options.ticks < 1) {
            fmt::print(stderr, "usage: {} [alone] [TICKS]\n", argv[0]);
            std::exit(2);
        }
    }
    return options;
}

std::vector<double> race_ticks(const std::vector<Engine*>& engines, int ticks, Clock clock) {
    constexpr int kTurn = 20;
    std::vector<double> milliseconds(engines.size());
    for (int done = 0; done < ticks; done += kTurn) {
        for (std::size_t index = 0; index < engines.size(); ++index) {
            const double taken = seconds(clock, [&] {
                for (int tick = done; tick < std::min(done + kTurn, ticks); ++tick) engines[index]->step();
            });
            milliseconds[index] += 1000 * taken / ticks;
        }
    }
    return milliseconds;
}

void print_second_thread(const Scene& scene, int ticks) {
    const auto pool = tests::make_thread_pool(2);
    const auto threads =
        race_ticks({make_physcore(scene).get(), make_physcore(scene, pool.get()).get()}, ticks, Clock::kWall);
    fmt::print("a second thread: {:.2f} to {:.2f} ms a tick by the wall clock, {:.2f}x\n", threads[0], threads[1],
               threads[0] / threads[1]);
}

}  // namespace bench
