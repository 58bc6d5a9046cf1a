#pragma once

#include "physcore/executor.h"

#include <memory>

namespace pipelines {

/// Threads for the runtime to borrow. At least 1.
[[nodiscard]] std::unique_ptr<physcore::Executor> make_executor(int thread_count);

}  // namespace pipelines
