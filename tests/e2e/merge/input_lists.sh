# Lists, folders and @files name inputs the same way however they were saved.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

mkdir -p "dépôt one/deeper"
small_text f 1 1 >"dépôt one/a.txt"
small_text f 1 10 | sed 's/$/\r/' >"dépôt one/deeper/b.txt"
{ printf '\xef\xbb\xbf' && small_text f 1 100; } >"c,d.txt"

assert_equal "$(counts f "dépôt one" c,d.txt)" 111
printf '\xef\xbb\xbfdépôt one/a.txt\r\n\r\n# note\r\n 3,dépôt one/deeper \r\nc,d.txt' >list
assert_equal "$(counts f -f list)" 131
assert_equal "$(counts f -input-files - <list)" 131
assert_equal "$(proftally merge --dump-input-file-list -f list | sed -n 2p)" "3,dépôt one/deeper/b.txt"
printf -- '--weighted-input\r\n"2,dépôt one/a.txt" @inner' >outer
if on_windows; then printf '%s' '"dépôt one\a.txt"'; else printf '%s' 'dépôt\ one/a.txt'; fi >inner
assert_equal "$(counts f @outer)" 3
assert_equal "$(counts f - <c,d.txt)" 100

# An output inside an input folder is not merged again; one that is named as an input is.
for _ in 1 2; do proftally merge "dépôt one" -o "dépôt one/sum.profdata"; done
proftally merge c,d.txt "dépôt one/sum.profdata" -o "dépôt one/sum.profdata"
assert_equal "$(counts f "dépôt one/sum.profdata")" 111

echo @loop >loop
assert_fails "nested more than" proftally merge @loop -o out
assert_fails "positive integer" proftally merge --weighted-input=0,c,d.txt -o out
echo -1,x >list
assert_fails "list: '-1,x'" proftally merge -f list -o out
assert_fails "no input files" proftally merge -o out
assert_fails "standard output" proftally merge c,d.txt
assert_fails "takes warn, any or all" proftally merge --failure-mode=some c,d.txt -o out
assert_fails "needs a value" proftally merge c,d.txt -o
