#!/bin/bash
# Runs the runtime's tests on overlayfs, which is what a container's root is. Needs a build with tests.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} != --mounted ]]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  chmod 755 "$scratch"
  as_root=()
  [[ $EUID == 0 ]] || as_root=(--map-root-user)
  unshare "${as_root[@]}" --mount scripts/test-overlay.sh --mounted "$scratch"
  exit
fi

mkdir "$2"/{layers,merged}
mount -t tmpfs tmpfs "$2/layers" # the folder may itself be on overlayfs, which cannot be a layer
mkdir "$2"/layers/{lower,upper,work}
mount -t overlay overlay "$2/merged" \
  -o "lowerdir=$2/layers/lower,upperdir=$2/layers/upper,workdir=$2/layers/work"
TMPDIR=$2/merged ctest --test-dir build -R '^runtime/' -j "$(nproc)" --output-on-failure --no-tests=error
