#!/usr/bin/env bash
# Runs a command whose mpiexec has four hosts. Each is a network namespace with its own name, and
# its own memory file system at SCRATCH. All lie within one more namespace, so they reach no other
# network and end with the command. It needs root.
#
#   hosts.sh SCRATCH COMMAND...
set -euo pipefail

if [[ $1 == --enter ]]; then # Open MPI calls this in place of ssh.
  exec nsenter --target "$(<"$SLUICE_HOSTS/$2")" --net --uts --mount sh -c "${*:3}"
elif [[ $1 != --isolated ]]; then
  exec unshare --net --pid --fork --kill-child --mount-proc "$0" --isolated "$@"
fi
scratch=$2
SLUICE_HOSTS=$(mktemp -d)
trap 'rm -rf "$SLUICE_HOSTS"' EXIT

ip link set lo up
ip link add switch up type bridge
ip address add 10.77.0.100/24 dev switch
for number in 1 2 3 4; do
  address=10.77.0.$number
  exec {ready}< <(exec unshare --net --uts --mount sh -c 'echo $$; exec sleep infinity')
  read -r host <&"$ready"
  echo "$host" >"$SLUICE_HOSTS/$address"
  echo "$address slots=2" >>"$SLUICE_HOSTS/list"
  ip link add "port$number" up master switch type veth peer name eth0 netns "$host"
  nsenter --target "$host" --net --uts --mount sh -ec '
    hostname "$1"
    mount -t tmpfs scratch "$3"
    ip link set lo up
    ip address add "$2/24" dev eth0
    ip link set eth0 up' sh "host$number" "$address" "$scratch"
done

export SLUICE_HOSTS OMPI_MCA_orte_default_hostfile=$SLUICE_HOSTS/list
export OMPI_MCA_plm_rsh_agent="$(realpath "$0") --enter" OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_btl=self,vader,tcp OMPI_MCA_rmaps_base_mapping_policy=node
"${@:3}"
