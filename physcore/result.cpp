#include "physcore/result.h"

#include <ostream>

namespace physcore {

std::ostream& operator<<(std::ostream& stream, const Error& error) { return stream << error.message; }

}  // namespace physcore
