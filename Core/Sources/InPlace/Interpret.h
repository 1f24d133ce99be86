// Tells the formats of users' files apart by their contents, and interprets them.
#pragma once

#include "Core/Sources/InPlace/Interpretation.h"

namespace sluice {

// `files` is empty, and must outlive the result. Throws Error.
Interpretation Interpret(SourceFiles& files, const InPlaceOptions& options);

}  // namespace sluice
