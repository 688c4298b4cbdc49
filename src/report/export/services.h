/* What `report` writes for other programs. Each also sets `sum` to the totals. */
#ifndef PT_REPORT_EXPORT_SERVICES_H
#define PT_REPORT_EXPORT_SERVICES_H

#include "report/result.h"

typedef pt_error *pt_exporter(const pt_result *result, const pt_listing_options *options,
                              pt_output *output, pt_totals *sum);

/* lcov 2, with rows that agree with each other and add up to the totals. */
pt_exporter pt_export_tracefile;

/* coverage-04.dtd, as GitLab, Jenkins and Azure Pipelines read it. */
pt_exporter pt_export_cobertura;

/* SonarQube's generic coverage XML, and Codecov's JSON. */
pt_exporter pt_export_sonarqube, pt_export_codecov;

/* Each miss as a GitHub Actions annotation, or as a compiler's warning. */
pt_exporter pt_export_github, pt_export_editor_lines;

/* What was excluded and why, one FILE:LINE: a line. */
pt_exporter pt_export_exclusions;

/* The figures of the project and of each file as JSON, and line coverage as an SVG badge. */
pt_exporter pt_export_totals, pt_export_badge;

#endif
