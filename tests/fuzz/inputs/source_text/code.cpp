#define LOG(x) do { \
  f(#x); /* } */ \
} while (0)
struct __attribute__((packed)) A { consteval A() : a{1'0} {} bool operator==(A) = delete; };
int f(int a) { // GCOVR_EXCL_FUNCTION
  assert(a && R"x(")x");
  LOG(a) << '"';
  return a;
}
