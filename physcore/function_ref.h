#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace physcore {

template <class Signature>
class FunctionRef;

/// A callback that neither owns nor copies its target: pass a lambda to a call, and do not keep it.
template <class Return, class... Args>
class FunctionRef<Return(Args...)> {
public:
    template <class Callable>
        requires(!std::same_as<Callable, FunctionRef> && std::is_invocable_r_v<Return, const Callable&, Args...>)
    FunctionRef(const Callable& callable)
        : target_(&callable), call_([](const void* target, Args... args) -> Return {
              return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
          }) {}

    Return operator()(Args... args) const { return call_(target_, std::forward<Args>(args)...); }

private:
    const void* target_;
    Return (*call_)(const void*, Args...);
};

}  // namespace physcore
