# shellcheck shell=bash
# packed_name SOURCE FLAG...: what the folder of `make gpu-check` calls the program built from these.
packed_name() {
  local stem=${1##*/}
  echo "${stem%.*}-$({ cat "$1" && echo "${@:2}"; } | cksum | cut -d' ' -f1)"
}
