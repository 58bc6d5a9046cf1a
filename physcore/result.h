#pragma once

#include <tl/expected.hpp>

#include <iosfwd>
#include <string>
#include <utility>

namespace physcore {

/// Why a call was refused, in words that can be shown to a user.
struct Error {
    std::string message;
};

std::ostream& operator<<(std::ostream& stream, const Error& error);

/// A value, or the reason why there is none. A call that fails changes nothing.
template <class T = void>
using Result = tl::expected<T, Error>;

/// `return fail("the radius must be positive");`
[[nodiscard]] inline tl::unexpected<Error> fail(std::string message) {
    return tl::unexpected<Error>(Error{std::move(message)});
}

/// Hands on the error of another call.
[[nodiscard]] inline tl::unexpected<Error> fail(Error error) { return tl::unexpected<Error>(std::move(error)); }

}  // namespace physcore
