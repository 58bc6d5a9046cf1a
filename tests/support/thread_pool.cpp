#include "tests/support/thread_pool.h"

#include <atomic>
#include <thread>
#include <vector>

namespace tests {
namespace {

/// Returns once `value` is no longer `old`.
void await_change(const std::atomic<int>& value, int old) {
    for (int spin = 0; spin < 2000 && value.load() == old; ++spin) std::this_thread::yield();
    value.wait(old);
}

class ThreadPool final : public physcore::Executor {
public:
    explicit ThreadPool(int thread_count) {
        for (int index = 1; index < thread_count; ++index) threads_.emplace_back([this] { serve(); });
    }

    ~ThreadPool() override {
        task_ = nullptr;
        ++round_;
        round_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    [[nodiscard]] int thread_count() const override { return static_cast<int>(threads_.size()) + 1; }

    void run(std::size_t count, physcore::FunctionRef<void(std::size_t)> task) override {
        task_ = &task;
        count_ = count;
        next_ = 0;
        busy_ = static_cast<int>(threads_.size());
        ++round_;
        round_.notify_all();
        drain();
        for (int busy = busy_; busy != 0; busy = busy_) await_change(busy_, busy);
    }

private:
    void drain() {
        for (std::size_t index = next_++; index < count_; index = next_++) (*task_)(index);
    }

    void serve() {
        for (int seen = 0;; ++seen) {
            await_change(round_, seen);
            if (task_ == nullptr) return;
            drain();
            --busy_;
            busy_.notify_all();
        }
    }

    const physcore::FunctionRef<void(std::size_t)>* task_ = nullptr;
    std::size_t count_ = 0;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<int> round_ = 0;
    std::atomic<int> busy_ = 0;
    std::vector<std::thread> threads_;
};

}  // namespace

std::unique_ptr<physcore::Executor> make_thread_pool(int thread_count) {
    return std::make_unique<ThreadPool>(thread_count);
}

}  // namespace tests
