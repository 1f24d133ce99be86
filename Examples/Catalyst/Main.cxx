// A small flow solver that sheds vortices, and runs a Catalyst script as it goes.
#include <mpi.h>

#include <cstdlib>
#include <iostream>

#include "Adaptor.h"

namespace {

void Simulate(const char* script, int steps, int cells_per_diameter) {
  constexpr double kTimeBetweenSteps = 0.125;
  Channel channel(cells_per_diameter);
  adaptor::Initialize(script);
  adaptor::Execute(0, 0, channel);

  double solving = 0;
  double in_situ = 0;
  for (int step = 1; step <= steps; ++step) {
    const double start = MPI_Wtime();
    channel.Advance(kTimeBetweenSteps);
    const double solved = MPI_Wtime();
    adaptor::Execute(step, step * kTimeBetweenSteps, channel);
    solving += solved - start;
    in_situ += MPI_Wtime() - solved;
  }
  adaptor::Finalize();

  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) std::cout << "Seconds solving: " << solving << "; in situ: " << in_situ << "\n";
}

}  // namespace

int main(int count, char** arguments) {
  const int steps = count > 2 ? std::atoi(arguments[2]) : 320;
  const int cells_per_diameter = count > 3 ? std::atoi(arguments[3]) : 32;
  if (count < 2 || steps < 1 || cells_per_diameter < 16 || cells_per_diameter > 1000) {
    std::cerr << "Usage: vortex_street SCRIPT [STEPS [CELLS_PER_DIAMETER, from 16 to 1000]]\n";
    return 2;
  }
  MPI_Init(&count, &arguments);
  Simulate(arguments[1], steps, cells_per_diameter);
  MPI_Finalize();
}
