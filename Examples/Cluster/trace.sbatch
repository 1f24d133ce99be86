#!/bin/bash
# From this folder: sbatch trace.sbatch STORE OUT.lodparticles SEEDS
# sbatch passes on your environment, so first load ParaView and the exports of ./dev install.
#SBATCH --job-name=sluice
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:30:00
set -euo pipefail

# Sites name their node-local drive differently. The ranks of a node share one cache there.
export SLUICE_SCRATCH=${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/sluice-$SLURM_JOB_ID
trap 'srun --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 rm -rf -- "$SLUICE_SCRATCH"' EXIT

# Each rank traces with as many threads as it is given cores.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" pvbatch trace.py "$@"
