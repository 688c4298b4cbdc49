# What an indexed file would lose between ranks still reaches rank 0.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

mkdir in
# Each pair of files has 400 sizes of its own at one site. Size 1 is the rarest in each pair, so a
# cut to 255 values on any rank would drop it, yet over all ranks it is the commonest.
for file in $(seq 10 25); do
  {
    printf ':ir\n:temporal_prof_traces\n2\n%d\n1\nf,g,\n%d\ng,\n\n' $((file % 3 * 9 + 2)) $((file % 5 + 1))
    printf 'f\n1\n1\n1\n1\n1\n1\n201\n1:2\n'
    seq -f '%g:5' $((file * 200)) $((file * 200 + 199))
    echo
    text_profile g 1 9223372036854775807
    if ((file % 7)); then text_profile h 1 1; else text_profile h 1 1 2; fi
  } >"in/$file"
done

same_as_one_machine 8 in --temporal-profile-trace-reservoir-size=5
assert_contains stderr "g: counter overflow"
assert_contains stderr "h: function basic block count change"
proftally merge --text actual -o actual.txt
assert_equal "$(grep '^1:' actual.txt)" 1:32
assert_equal "$(grep -cE '^(f,)?g,$' actual.txt)" 5 traces

# The traces of a single file keep their order.
{ echo :ir && text_profile f 2 1; } >plain
same_as_one_machine 5 plain plain plain in/10 plain --text
