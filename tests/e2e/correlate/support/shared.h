// Both units get a copy of these, and the linker keeps one.
namespace numbers {
inline bool in_range(int value) { return value > 3 && value < 9; }

template <typename Number> struct Sum {
    Number total = 0;
    void add(Number value) { total += in_range(value) ? value : 1; }
};
} // namespace numbers

int other_unit(int rounds);
