#pragma once

#include "physcore/executor.h"

#include <memory>

namespace tests {

/// An executor on plain threads, which ThreadSanitizer can follow (it cannot see into a prebuilt oneTBB).
/// Idle threads spin briefly before they sleep, as a game's job system does.
std::unique_ptr<physcore::Executor> make_thread_pool(int thread_count);

}  // namespace tests
