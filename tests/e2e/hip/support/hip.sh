# shellcheck shell=bash
# Builds HIP programs with clang 23 and no ROCm, for the stand-in library; see standin.h.
SUPPORT=$HERE/support
need clang-23 clang-22 lld-22 clang-offload-bundler-22
ln -s "$(command -v lld-22)" "$SCRATCH/tools/lld"
ln -s "$(command -v clang-offload-bundler-22)" "$SCRATCH/tools/clang-offload-bundler"
declare -a HIP_FLAGS
eval "HIP_FLAGS=($(proftally flags --hip --cc=clang-23))"
HIPCC=(clang-23 -B "$SCRATCH/tools" --no-offload-new-driver -nogpuinc -nogpulib -I"$SUPPORT")
ARCHITECTURES=(--offload-arch=gfx90a)
export STANDIN_DEVICES=gfx90a STANDIN_MEMORY=variables

clang-22 -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -Wl,-Bsymbolic-functions \
  "$SUPPORT"/{standin,loader,waves}.c -o libamdhip64.so

# make_twin NAME FLAG...: compiles the device IR of support/NAME.hip for the host, as NAME.twin.o.
make_twin() {
  "${HIPCC[@]}" --offload-arch=gfx90a "${@:2}" "${HIP_FLAGS[@]}" --cuda-device-only -S -emit-llvm \
    "$SUPPORT/$1.hip" -o - |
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

# compile NAME FLAG...: support/NAME.hip to NAME.o, and its twin.
compile() {
  "${HIPCC[@]}" "${ARCHITECTURES[@]}" -fPIC "${@:2}" "${HIP_FLAGS[@]}" -c "$SUPPORT/$1.hip"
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
