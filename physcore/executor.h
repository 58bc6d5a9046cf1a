#pragma once

#include "physcore/function_ref.h"

#include <cstddef>

namespace physcore {

/// The runtime starts no threads. Implement this on your job system to lend it some; results do not depend on how
/// many there are, or on the order in which tasks run.
class Executor {
public:
    virtual ~Executor() = default;

    /// How many tasks can run at once, the calling thread included.
    [[nodiscard]] virtual int thread_count() const = 0;

    /// Calls `task(0)` to `task(count - 1)`, in any order on any threads, and returns when all are done.
    /// A task never calls `run` itself, and never waits for a task that has not begun.
    virtual void run(std::size_t count, FunctionRef<void(std::size_t)> task) = 0;
};

/// Runs tasks on `executor`, or in order on this thread when it is null.
inline void run_tasks(Executor* executor, std::size_t count, FunctionRef<void(std::size_t)> task) {
    if (executor != nullptr && count > 1 && executor->thread_count() > 1) {
        executor->run(count, task);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace physcore
