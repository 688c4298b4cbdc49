# A program for an NVIDIA GPU links with the flags, though clang instruments only its host code.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
need clang-22
[[ -x $TOOLCHAINS/cuda/bin/nvlink ]] || missing "CUDA 12's nvlink"
mkdir -p cuda/include
ln -s "$TOOLCHAINS"/cuda/{bin,nvvm} cuda
echo '#define CUDA_VERSION 12000' >cuda/include/cuda.h

# Without a target region it needs no device library, which is not packaged.
cat >main.c <<'END'
#pragma omp declare target
int twice(int value) { return 2 * value; }
#pragma omp end declare target
int main(void) { return twice(0); }
END
declare -a flags
eval "flags=($(proftally flags --openmp-device))"
cc=(clang-22 -fopenmp --offload-arch=sm_90 --cuda-path=cuda -nogpulib -fprofile-instr-generate)
PATH=$PWD/cuda/bin:$PATH "${cc[@]}" main.c "${flags[@]}" -lomp -lomptarget -L"$(llvm-config-22 --libdir)" -o program
assert_contains program nvptx64-nvidia-cuda
OMP_TARGET_OFFLOAD=disabled ./program
assert_equal "$(entry_count twice default.profraw)" 1

"${cc[@]}" --offload-device-only -S -emit-llvm main.c -o device.ll
assert_contains device.ll @twice
assert_lacks device.ll __profc_
