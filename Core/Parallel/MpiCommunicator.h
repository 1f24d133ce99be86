// A communicator over MPI. It exists only in builds with MPI.
#pragma once

#include <memory>

#include "Core/Parallel/Communicator.h"

namespace sluice {

// `comm` points to an MPI_Comm, which is duplicated so that our messages meet no one else's.
// Creating and destroying the result are collective.
std::unique_ptr<Communicator> DuplicateMpiCommunicator(const void* comm);

}  // namespace sluice
