#pragma once

#include <cassert>
#include <memory>

namespace physcore::collision {

/// A list on the stack whose spare room costs nothing, since it is not initialised. For plain types.
template <class T, int Capacity>
class FixedVector {
public:
    FixedVector() {}
    FixedVector(const FixedVector&) = delete;
    FixedVector& operator=(const FixedVector&) = delete;

    void push_back(const T& item) {
        assert(!full());
        std::construct_at(items_ + size_++, item);
    }
    T& emplace_back() {
        assert(!full());
        return *new (items_ + size_++) T;
    }
    void clear() { size_ = 0; }

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }

    T& operator[](int index) { return items_[index]; }
    const T& operator[](int index) const { return items_[index]; }
    T* begin() { return items_; }
    T* end() { return items_ + size_; }
    [[nodiscard]] const T* begin() const { return items_; }
    [[nodiscard]] const T* end() const { return items_ + size_; }

private:
    int size_ = 0;
    union {
        T items_[Capacity];
    };
};

}  // namespace physcore::collision
