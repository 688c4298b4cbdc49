# shellcheck shell=bash disable=SC2154 # stand_in.sh sets tree, bridges, program, wine and native
# Lets a test that was written for Linux use proftally.exe. The test's own programs stay those of
# Linux, and a bridge starts them. Its expectations do too, so drive Z: is left out of what is shown
# and of the text that -o names.

[[ $1 != flags ]] || exec "$native/bin/proftally" "$@"

arguments=() made=() previous='' output=''
for word; do
  if [[ $word =~ ^(.*)(/dev/fd/[0-9]+)$ ]]; then # wine's server would open its own
    made+=("$(mktemp "$tree/pipe.XXXXXX")")
    cat "${BASH_REMATCH[2]}" >"${made[-1]}"
    word=${BASH_REMATCH[1]}${made[-1]}
  elif [[ $word == -Xdemangler=/* ]]; then
    word=-Xdemangler=${word##*/}
    ln -f "$bridges/bridge.exe" "$bridges/${word#*=}.exe"
  elif [[ $previous == -- && $word == */* && -x $word ]]; then
    ln -s "$bridges/bridge.exe" "$word.exe" && made+=("$word.exe")
  elif [[ $previous == -- || $previous == run ]] && type -P -- "$word" >"$tree/found"; then
    ln -f "$bridges/bridge.exe" "$bridges/$word.exe"
  fi
  [[ $previous != -o ]] || output=$word
  arguments+=("$word") previous=$word
done
finish() {
  rm -f "${made[@]}"
  if [[ -f $output ]] && grep -qI Z:/ "$output"; then sed -i 's|Z:/|/|g' "$output"; fi
}
trap finish EXIT

set -o pipefail
export LINUX_PATH=${PATH//\//|} LINUX_HOME=${HOME//\//|} # as in add_bridges
export -n SHELL # or a search for lost programs would go through all that lies beside it
{ "$wine" "$program" "${arguments[@]}" 2>&1 >&3 | sed 's|Z:/|/|g' >&2; } 3>&1 | sed 's|Z:/|/|g'
