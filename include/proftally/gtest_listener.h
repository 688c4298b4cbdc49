/* Include this in one file of a googletest program, to record its tests within one process. */
#ifndef PROFTALLY_GTEST_LISTENER_H
#define PROFTALLY_GTEST_LISTENER_H

#pragma GCC system_header

#include <gtest/gtest.h>
#include <proftally/tests.h>

namespace proftally {

class GoogleTestListener : public testing::EmptyTestEventListener {
    bool runs = false;

    void OnTestStart(const testing::TestInfo &test) override {
        runs =
            proftally_begin_test((std::string(test.test_suite_name()) + "." + test.name()).c_str());
        if (!runs)
            GTEST_SKIP() << "not affected";
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        if (runs)
            proftally_end_test(test.result()->Failed()    ? PROFTALLY_FAILED
                               : test.result()->Skipped() ? PROFTALLY_SKIPPED
                                                          : PROFTALLY_PASSED);
    }
};

static const bool is_listening =
    (testing::UnitTest::GetInstance()->listeners().Append(new GoogleTestListener), true);

} // namespace proftally

#endif
