/*
 * Include this in one file of a Catch2 program, to record its tests within one process. With
 * version 2, define CATCH_CONFIG_EXTERNAL_INTERFACES before any include of catch.hpp. A test
 * that `run --affected` leaves out succeeds without running.
 */
#ifndef PROFTALLY_CATCH2_LISTENER_H
#define PROFTALLY_CATCH2_LISTENER_H

#pragma GCC system_header

#include <proftally/tests.h>

#if __has_include(<catch2/reporters/catch_reporter_event_listener.hpp>)
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/internal/catch_test_case_registry_impl.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define PROFTALLY_CATCH2_BASE EventListenerBase
#define PROFTALLY_CATCH2_TEST Catch::TestCaseHandle
#else
#ifndef CATCH_CONFIG_EXTERNAL_INTERFACES
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#endif
#include <catch2/catch.hpp>
#define PROFTALLY_CATCH2_BASE TestEventListenerBase
#define PROFTALLY_CATCH2_TEST Catch::TestCase
#define PROFTALLY_CATCH2_OLD
#endif

/* Takes the place of a test's body. Catch2 would fail a run in which every test is skipped. */
struct ProftallyUnaffected : Catch::ITestInvoker {
    explicit ProftallyUnaffected(bool fails) : should_fail(fails) {}

    void invoke() const override {
        Catch::AssertionHandler handler("", CATCH_INTERNAL_LINEINFO, "",
                                        Catch::ResultDisposition::ContinueOnFailure);
        handler.handleMessage(should_fail ? Catch::ResultWas::ExplicitFailure
                                          : Catch::ResultWas::Ok,
                              std::string("not affected"));
        handler.complete();
    }

    bool should_fail;
};

struct ProftallyListener : Catch::PROFTALLY_CATCH2_BASE {
    using PROFTALLY_CATCH2_BASE::PROFTALLY_CATCH2_BASE;

    /* A listener cannot skip a test, so the list that Catch2 is about to run is changed. */
    void testRunStarting(const Catch::TestRunInfo &run) override {
        PROFTALLY_CATCH2_BASE::testRunStarting(run);
        for (auto &listed :
             Catch::getRegistryHub().getTestCaseRegistry().getAllTestsSorted(*m_config)) {
            const Catch::TestCaseInfo &test = listed.getTestCaseInfo();
            if (!proftally_is_affected(test.name.c_str()))
                leave_out(const_cast<PROFTALLY_CATCH2_TEST &>(listed), test);
        }
    }

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        runs = proftally_begin_test(test.name.c_str()) != 0;
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &counts = stats.totals.testCases;
        if (runs)
            proftally_end_test(counts.failed                         ? PROFTALLY_FAILED
                               : counts.passed || counts.failedButOk ? PROFTALLY_PASSED
                                                                     : PROFTALLY_SKIPPED);
    }

  private:
    bool runs = false;

    void leave_out(PROFTALLY_CATCH2_TEST &listed, const Catch::TestCaseInfo &test) {
#ifdef PROFTALLY_CATCH2_OLD
        listed = Catch::TestCase(new ProftallyUnaffected(test.expectedToFail()),
                                 Catch::TestCaseInfo(test));
#else
        static ProftallyUnaffected passing(false), failing(true);
        listed = Catch::TestCaseHandle(const_cast<Catch::TestCaseInfo *>(&test),
                                       test.expectedToFail() ? &failing : &passing);
#endif
    }
};

CATCH_REGISTER_LISTENER(ProftallyListener)

#endif
