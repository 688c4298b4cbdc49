#!/bin/bash
# Packs the offload tests, built for an NVIDIA GPU, with all that they need but its driver.
# Usage: pack.sh FOLDER. GPU_ARCH names another GPU than sm_90. `make gpu-check` runs this.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${PROFTALLY_BUILD:-$root/build}
toolchains=${PROFTALLY_TOOLCHAINS:-$HOME/.cache/proftally/toolchains}
architecture=${GPU_ARCH:-sm_90}
# Of Debian's releases, 19 is the newest that has the CUDA plug-in and the device library.
openmp=$toolchains/openmp-19/usr/lib/llvm-19/lib
loader=/lib64/ld-linux-x86-64.so.2
folder=${1:?usage: pack.sh FOLDER}
if [[ -e $folder && ! -e $folder/contents.tar.zst ]]; then
  echo "$folder exists, and is not an earlier pack" >&2
  exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/tree
mkdir -p "$tree"/{bin,lib/proftally,lib/tools,gpu,host,tests/e2e/offload/programs,examples/offload} "$work/pack/unpack"

# copy_libraries FOLDER FILE...: the shared libraries that the files need.
copy_libraries() {
  LD_LIBRARY_PATH=$tree/lib ldd "${@:2}" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u |
    while read -r library; do
      [[ -e $1/${library##*/} ]] || cp -L "$library" "$1"
    done
}

# stub SONAME PATTERN: stands for a large library that libLLVM links, but offloading never calls.
stub() {
  local symbols
  symbols=$(nm -D -u "$llvm" | awk -v pattern="$2" '$2 ~ pattern { print $2 }')
  awk -F@ '{ print "void " $1 "(void) { __builtin_trap(); }" }' <<<"$symbols" >"$work/stub.c"
  awk -F@ '$2 { names[$2] = names[$2] $1 "; " }
    END { for (version in names) { print version " { " names[version] "};"; any = 1 }
          if (!any) print "{ *; };" }' <<<"$symbols" >"$work/stub.map"
  clang-19 -shared -fPIC "$work/stub.c" "-Wl,-soname,$1,--version-script=$work/stub.map" -o "$tree/lib/$1"
}

# add_tool PATH: a program that runs on the packed C library, whatever the machine has.
add_tool() {
  cp -L "$1" "$tree/lib/tools"
  copy_libraries "$tree/lib" "$1"
  # shellcheck disable=SC2016
  printf '#!/bin/bash\nexec "${0%%/*}/ld.so" --library-path "${0%%/*}/../lib" "${0%%/*}/../lib/tools/%s" "$@"\n' \
    "${1##*/}" >"$tree/bin/${1##*/}"
  chmod +x "$tree/bin/${1##*/}"
}

# add_program SOURCE FLAG...: for the GPU and for host devices, under the name that `build` looks for.
add_program() {
  local key compile
  key=$(packed_name "$@")
  # shellcheck disable=SC2016
  compile=(clang-19 -g -O1 -fopenmp -fopenmp-extensions -isystem "$openmp/clang/19/include" -L"$openmp"
    '-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib,--dynamic-linker=./ld.so' "${@:2}" "${1##*/}" -lm)
  cd "${1%/*}"
  PATH=$cuda/bin:$PATH "${compile[@]}" "--offload-arch=$architecture" --cuda-path="$cuda" \
    "--libomptarget-nvptx-bc-path=$openmp" -o "$tree/gpu/$key" &
  "${compile[@]}" -fopenmp-targets=x86_64-pc-linux-gnu -o "$tree/host/$key"
  wait $!
  cd "$OLDPWD"
}

# LLVM 19 does not recognise the code that CUDA 13's ptxas makes, so these are CUDA 12's tools, laid
# out as clang expects a toolkit to be.
cuda=$work/cuda
mkdir -p "$cuda/include"
ln -s "$toolchains"/cuda/{bin,nvvm} "$cuda"
echo '#define CUDA_VERSION 12000' >"$cuda/include/cuda.h"

llvm=$(ldd "$openmp/libomptarget.so" | awk '/libLLVM/ { print $3 }')
stub libz3.so.4 '^Z3_'
stub libxml2.so.2 '^xml'
cp "$openmp"/{libomp.so.5,libomptarget.so.19.1} "$tree/lib"
ln -s libomp.so.5 "$tree/lib/libomp.so" # the name under which libomptarget looks for OMPT
copy_libraries "$tree/lib" "$tree/lib/libomptarget.so.19.1"
for name in libdl.so.2 libpthread.so.0 librt.so.1; do # for the driver
  cp -L "$(clang-19 -print-file-name=$name)" "$tree/lib"
done
cp -L $loader "$tree/bin/ld.so"
cp "$build/lib/proftally/libproftally_maps.so" "$tree/lib/proftally"
add_tool "$build/bin/proftally"
add_tool "$(command -v jq)"

programs=$root/tests/e2e/offload/programs
cp "$root/tests/lib.sh" "$tree/tests"
cp "$root"/tests/e2e/offload/{totals,findings,restore,clean,example}.sh \
  "$root"/scripts/gpu-check/{times,overhead}.sh "$tree/tests/e2e/offload"
cp "$programs"/*.{sh,c,cpp,h} "$root"/bench/programs/offload_*.c "$root/scripts/gpu-check/timed.c" \
  "$tree/tests/e2e/offload/programs"
cp "$root"/examples/offload/* "$tree/examples/offload"
# shellcheck source=tests/e2e/offload/programs/packed_name.sh
source "$programs/packed_name.sh"
programs=$tree/tests/e2e/offload/programs
for source in "$programs"/{totals,wasteful,restore,clean,timed}.c "$tree"/examples/offload/*.c; do
  add_program "$source"
done
add_program "$programs/wasteful.c" -g0
add_program "$programs/objects.cpp" -fno-exceptions -fno-threadsafe-statics
for source in "$programs"/offload_*.c; do add_program "$source" -O2; done

tar -C "$tree" -c . | zstd -q -T0 -9 --long=27 -o "$work/pack/contents.tar.zst"
cp -L "$(command -v zstd)" "$work/pack/unpack"
cp -L $loader "$work/pack/unpack/ld.so"
copy_libraries "$work/pack/unpack" "$(command -v zstd)"
cp "$root/scripts/gpu-check/run.sh" "$work/pack"
rm -rf "$folder"
mv "$work/pack" "$folder"
echo "Copy $folder ($(du -sh --si "$folder" | cut -f1)) to a machine with an $architecture GPU, and run its run.sh."
