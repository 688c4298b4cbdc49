#!/bin/bash
# lld 22 for clang 23's device code; no lld 23 is packaged. It cannot read the summaries in that
# compiler's bitcode, so they are dropped. The link-time optimisation is real.
arguments=()
for argument; do
  if [[ -f $argument && $(head -c 2 "$argument") == BC ]]; then
    clang-23 --target=amdgcn-amd-amdhsa -nogpulib -Wno-override-module -c -emit-llvm \
      -Xclang -disable-llvm-passes -x ir "$argument" -o "$argument.bc" || exit
    argument+=.bc
  fi
  arguments+=("$argument")
done
[[ $1 == -flavor ]] || arguments=(-flavor gnu "${arguments[@]}")
exec lld-22 "${arguments[@]}"
