# shellcheck shell=bash
# Builds HIP programs with clang 23 and no ROCm, for the stand-in library; see standin.h.
SUPPORT=$HERE/support

# Only the compiler of release 23 is packaged, so the tools that it runs are 22's.
need clang-23 clang-22 lld-22 clang-offload-bundler-22 clang-linker-wrapper-22 llvm-offload-binary-22
for tool in clang-offload-bundler llvm-offload-binary; do
  ln -s "$(command -v "$tool-22")" "$SCRATCH/tools/$tool"
done
ln -s "$SUPPORT/device_linker.sh" "$SCRATCH/tools/lld"
printf '#!/bin/bash\nexec clang-linker-wrapper-22 --device-compiler=--ld-path=%q "$@"\n' \
  "$SCRATCH/tools/lld" >"$SCRATCH/tools/clang-linker-wrapper"
chmod +x "$SCRATCH/tools/clang-linker-wrapper"

declare -a HIP_FLAGS
eval "HIP_FLAGS=($(proftally flags --hip --cc=clang-23))"
HIPCC=(clang-23 -B "$SCRATCH/tools" -nogpuinc -nogpulib -I"$SUPPORT")
ARCHITECTURES=(--offload-arch=gfx90a)
export STANDIN_DEVICES=gfx90a STANDIN_MEMORY=variables STANDIN_ROCM=6

clang-22 -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -Wl,-Bsymbolic-functions \
  "$SUPPORT"/{standin,loader,waves}.c -lzstd -lz -o libamdhip64.so

# make_twin NAME FLAG...: compiles the device IR of support/NAME.hip for the host, as NAME.twin.o.
make_twin() {
  "${HIPCC[@]}" --offload-arch=gfx90a "${@:2}" "${HIP_FLAGS[@]}" --cuda-device-only -S -emit-llvm \
    -Wno-unused-command-line-argument "$SUPPORT/$1.hip" -o - |
    sed -E '/^target /d; s/,? addrspace\([0-9]\)//g; s/addrspacecast/bitcast/g; s/amdgpu_kernel//
      s/llvm\.amdgcn\.ballot\.i64/gpu_ballot/; s/llvm\.amdgcn\.(\w+)\.id\./gpu_\1_id_/
      s/llvm\.amdgcn\./gpu_/; s/^(attributes #[0-9]+ =).*/\1 { "frame-pointer"="all" }/' |
    clang-23 -Wno-override-module -fPIC -c -x ir - -o "$1.twin.o"
}

# link_twin NAME...: joins twins into one, as the device link joins their code.
link_twin() {
  clang-22 -shared -fuse-ld=lld "${@/%/.twin.o}" "$BUILD/lib/proftally/src/device/gpu/version.ld" \
    -o "$1.twin"
}

# compile_object NAME FLAG...: support/NAME.hip to NAME.o.
compile_object() {
  "${HIPCC[@]}" "${ARCHITECTURES[@]}" -fPIC "${@:2}" "${HIP_FLAGS[@]}" -c "$SUPPORT/$1.hip"
}

# compile NAME FLAG...: the same, with the twin that launches need.
compile() {
  compile_object "$@"
  make_twin "$@"
  link_twin "$1"
}

# link OUTPUT ARGUMENT...
link() {
  clang-22 "${@:2}" -L. -lamdhip64 -Wl,-rpath,"$PWD" "${HIP_FLAGS[@]}" \
    -o "$1"
}

# run COMMAND...: with fresh profiles in ./profiles. It must succeed in silence.
run() {
  rm -rf profiles hip.log
  LLVM_PROFILE_FILE=${PATTERN:-profiles/run.profraw} assert_status 0 "$@"
  assert_equal "$(<stderr)" "" "messages"
}

# calls WORD: how often the stand-in logged it.
calls() { grep -c "^$1 " hip.log || true; }
