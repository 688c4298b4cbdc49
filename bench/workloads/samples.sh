#!/bin/bash
# Three small C++ programs with coverage and MC/DC: googletest's samples, 100 runs each.
# Usage: samples.sh DIR   Writes DIR/bin and DIR/raw. About 10 seconds.
# Debian packages: googletest clang-22 lld-22 libclang-rt-22-dev
set -eu
mkdir -p "$1"/{bin,raw,build} && cd "$1"
gtest=$(dpkg -L googletest | grep -m1 'src/googletest/googletest$')
cxx=(clang++-22 -std=c++17 -O0 -w -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
  -I"$gtest" -I"$gtest/include")
(cd build && "${cxx[@]}" -c "$gtest"/src/{gtest-all,gtest_main}.cc)
for sample in sample3 sample6 sample8; do
  "${cxx[@]}" -fuse-ld=lld "$gtest/samples/${sample}_unittest.cc" build/*.o -o "bin/$sample"
  for run in $(seq 100); do
    LLVM_PROFILE_FILE=raw/$sample-$run.profraw \
      "bin/$sample" --gtest_shuffle --gtest_random_seed="$run" --gtest_repeat=$((1 + run % 3)) >/dev/null
  done
done
