/*
 * Include this in one file of a Catch2 program, to record its tests within one process. With
 * version 2, define CATCH_CONFIG_EXTERNAL_INTERFACES before any include of catch.hpp. A listener
 * cannot skip a test, so those that `run --affected` leaves out still run.
 */
#ifndef PROFTALLY_CATCH2_LISTENER_H
#define PROFTALLY_CATCH2_LISTENER_H

#pragma GCC system_header

#include <proftally/tests.h>

#if __has_include(<catch2/reporters/catch_reporter_event_listener.hpp>)
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define PROFTALLY_CATCH2_BASE EventListenerBase
#else
#ifndef CATCH_CONFIG_EXTERNAL_INTERFACES
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#endif
#include <catch2/catch.hpp>
#define PROFTALLY_CATCH2_BASE TestEventListenerBase
#endif

struct ProftallyListener : Catch::PROFTALLY_CATCH2_BASE {
    using PROFTALLY_CATCH2_BASE::PROFTALLY_CATCH2_BASE;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        if (!proftally_begin_test(test.name.c_str()))
            proftally_mark(&proftally_marks_state, 0, test.name.c_str());
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        proftally_end_test(stats.totals.testCases.failed ? PROFTALLY_FAILED : PROFTALLY_PASSED);
    }
};

CATCH_REGISTER_LISTENER(ProftallyListener)

#endif
