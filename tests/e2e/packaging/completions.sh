# bash, zsh and fish complete commands, options and values.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need zsh fish
export HOME=$SCRATCH
unset XDG_CONFIG_HOME XDG_DATA_HOME
mkdir pages
touch page.profraw unique.profraw

# What is typed before the tab, and the last word after it.
cases=(
  "mer" merge
  "cov exp" export
  "merge --spar" --sparse
  "merge unique.profraw --failure-mode=w" --failure-mode=warn
  "merge --failure-mode al" all
  "merge -o uniq" unique.profraw
  "merge --output=uniq" --output=unique.profraw
  "merge --sparse uniq" unique.profraw
  "cov show --show-branches=p" --show-branches=percent
  "cov show --output-dir pag" pages
  "show --topn=3 --all-f" --all-functions
  "run --format=cob" --format=cobertura
  "run -- dirnam" dirname
)
lines=()
for ((i = 0; i < ${#cases[@]}; i += 2)); do
  lines+=("proftally ${cases[i]}")
  echo "${cases[i + 1]}"
done >expected

# press_tab SHELL SETUP
press_tab() {
  timeout 60 zsh "$HERE/support/press_tab.zsh" "$@" "${lines[@]}" | sed 's/.* //; s,/$,,'
}
press_tab "bash --norc" "source ${SHARE@Q}/bash-completion/completions/proftally" >bash.txt
assert_same expected bash.txt
press_tab "zsh -f" "fpath+=(${SHARE@Q}/zsh/site-functions); autoload compinit; compinit -uD" >zsh.txt
assert_same expected zsh.txt

# shellcheck disable=SC2016 # these are fish's variables
fish --no-config -c 'source $argv[1]; for line in $argv[2..]; echo (complete -C $line)[1]; end' \
  "$SHARE/fish/vendor_completions.d/proftally.fish" "${lines[@]}" | sed 's/\t.*//; s,/$,,' >fish.txt
assert_same expected fish.txt
