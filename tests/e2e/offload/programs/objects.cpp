// Well-written C++: an object and a lambda go along with every kernel, while the data stays put.
#include "cases.h"

class Field {
  public:
    Field() : values(ramp(N)) {
        double *data =
            values; // LLVM 19 and older would map the member too, and refuse to extend it
#pragma omp target enter data map(to : data[0 : N])
    }
    ~Field() {
        double *data = values;
#pragma omp target exit data map(from : data[0 : N])
    }
    void step() {
#pragma omp target map(values[0 : N])
        values[0] += settings[1];
    }

  private:
    double *values;
    double settings[20] = {1, 2};
};

template <typename Body> static void for_each(Body body) {
#pragma omp target
    for (int i = 0; i < N; i++)
        body(i);
}

static Field released_after_main;

int main() {
    double *data = ramp(N), factors[20] = {2};
#pragma omp target data map(tofrom : data[0 : N])
    for (int step = 0; step < STEPS; step++) {
        released_after_main.step();
        for_each([=](int i) { data[i] *= factors[0]; });
    }
}
