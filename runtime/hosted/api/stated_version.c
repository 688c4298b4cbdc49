/*
 * Built once for each raw version. `proftally flags --link --cc=COMPILER` names one of them, which
 * spares the runtime looking for the compiler's name in the binary.
 */
#define JOIN(prefix, version) prefix##version
#define LINK_NAME(version) JOIN(pt_raw_version_, version)

const char LINK_NAME(PT_STATED_VERSION) = 0;
