# Prints a text profile of 60 start-up traces. Functions come in features, which a run uses whole
# or not at all, at about their usual time.
function random() { return (seed = seed * 16807 % 2147483647) / 2147483647 }

BEGIN {
  features = 150
  for (f = 0; f < features; f++) {
    size[f] = 1 + int(40 * random() ^ 3)
    chance[f] = f % 5 ? random() ^ 2 : 1
  }
  print ":ir\n:temporal_prof_traces\n60\n60"
  for (t = 0; t < 60; t++) {
    printf "1\nmain"
    for (f = 0; f < features; f++) slot[f] = f
    for (f = 1; f < features; f++)
      if (random() < 0.4) { held = slot[f]; slot[f] = slot[f - 1]; slot[f - 1] = held }
    for (s = 0; s < features; s++)
      if (random() < chance[f = slot[s]])
        for (i = 0; i < size[f]; i++) printf ",f%d_%d", f, i
    print ""
  }
  print "main\n1\n1\n1\n"
  for (f = 0; f < features; f++)
    for (i = 0; i < size[f]; i++) printf "f%d_%d\n1\n1\n1\n\n", f, i
}
