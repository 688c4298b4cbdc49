/* proftally-mpi merge. Only rank 0 writes, and only after every rank's sum has reached it. */
#include "mpi/command_merge.h"

#include "cli/frame/dispatch.h"
#include "cli/frame/messages.h"
#include "cli/merge_options.h"
#include "mpi/reduce.h"
#include "mpi/shares.h"
#include "os/file.h"
#include "os/parallel.h"

#include <errno.h>
#include <stdio.h>

static bool node_local;
static bool all_ranks_work;

typedef struct {
    pt_tree world;
    pt_tree node;
    char host[MPI_MAX_PROCESSOR_NAME];
    pt_merge_settings *settings;
    pt_input_list list;
} cluster_job;

static void cluster_job_free(cluster_job *job) { pt_input_list_free(&job->list); }

/* Rank 0 alone answers --help and reports a mistyped command line, while the others wait here. */
static void announce(bool there_is_work) {
    MPI_Bcast(&there_is_work, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
    all_ranks_work = there_is_work;
}

static bool is_standard_input(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0);
}

/* Standard input reaches only rank 0. The others would take it for an empty file. */
static pt_error *list_inputs(cluster_job *job, const pt_words *paths) {
    if (node_local && is_standard_input(job->settings->input_list))
        return pt_error_new(PT_ERROR_USAGE, "nodes cannot share a list on standard input");
    PT_TRY(pt_list_merge_inputs(job->settings, paths, &job->list));
    for (size_t i = 0; i < job->list.files.count; i++)
        if (is_standard_input(job->list.files.items[i].path))
            return pt_error_new(PT_ERROR_USAGE, "ranks cannot share a profile on standard input");
    return job->settings->dump_input_list ? pt_write_input_list(&job->list, "-") : NULL;
}

static void find_neighbours(cluster_job *job) {
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, job->world.rank, MPI_INFO_NULL,
                        &node);
    job->node = pt_tree_of(node);
    int length;
    MPI_Get_processor_name(job->host, &length);
}

/* An @file that a rank cannot see passes for a path, and the rank would go without its options. */
static pt_error *check_response_files(const pt_words *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (paths->items[i][0] == '@' && !pt_exists(paths->items[i]))
            return pt_error_system(ENOENT, paths->items[i] + 1);
    return NULL;
}

/* Leaves this rank's share in `job->list`. Rank 0 has made its list already. */
static pt_error *take_share(cluster_job *job, const pt_words *paths) {
    PT_TRY(check_response_files(paths));
    find_neighbours(job);
    if (!node_local)
        return pt_deal_inputs(&job->world, &job->list);
    if (job->node.rank == 0 && job->world.rank != 0)
        PT_TRY(list_inputs(job, paths));
    PT_TRY(pt_check_lists_are_local(&job->world, job->node.rank == 0, &job->list));
    return pt_deal_inputs(&job->node, &job->list);
}

static uint64_t sum_over_ranks(uint64_t count) {
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return count;
}

/* Ranks that the launcher has not bound to processors of their own divide the node's. */
static unsigned default_threads(const cluster_job *job) {
    unsigned each = pt_online_processors() / (unsigned)PT_MAX(job->node.size, 1);
    return pt_thread_count(0, PT_MAX(each, 1));
}

/* With --node-local, a path means nothing without its machine. */
static void print_with_host(void *host, pt_message_kind kind, const char *text) {
    (void)kind;
    pt_warn("%s: %s", (const char *)host, text);
}

static pt_error *merge_shares(cluster_job *job, uint64_t total) {
    const pt_messenger about_sums = {.say = pt_console.say};
    const pt_messenger about_files =
        node_local ? (pt_messenger){.say = print_with_host, .context = job->host} : about_sums;
    PT_SCOPED(pt_merge_setup_finish) pt_merge_setup setup = {0};
    PT_TRY(pt_merge_setup_start(&setup, job->settings, &about_sums));
    if (setup.options.threads == 0)
        setup.options.threads = default_threads(job);

    const pt_merge_input *inputs = job->list.files.items;
    size_t count = job->list.files.count;
    PT_SCOPED(pt_partial_sum_free) pt_partial_sum own = {0};
    if (count)
        snprintf(own.name, sizeof own.name, "the share of rank %d (from %s on)", job->world.rank,
                 inputs[0].path);
    pt_merge_counts counts = {0};
    PT_TRY(pt_advise_skipping(
        pt_add_up_partial(inputs, count, setup.options, &about_files, &own.bytes, &counts), total));

    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_TRY(pt_reduce(&job->world, setup.options, &about_sums, &own, &merged));
    counts.inputs = sum_over_ranks(counts.inputs);
    counts.skipped = sum_over_ranks(counts.skipped);
    return job->world.rank == 0 ? pt_conclude_merge(job->settings, &merged, counts, &about_sums)
                                : NULL;
}

static pt_error *run_merge(const pt_words *paths) {
    PT_SCOPED(cluster_job_free) cluster_job job = {.world = pt_tree_of(MPI_COMM_WORLD),
                                                   .settings = &pt_merge_flags};
    if (job.world.rank == 0) {
        PT_TRY(list_inputs(&job, paths));
        if (!job.settings->dump_input_list)
            PT_TRY(pt_check_merge_settings(job.settings));
        announce(true);
    }
    PT_TRY(take_share(&job, paths));
    uint64_t total = sum_over_ranks(job.list.files.count);
    if (total == 0)
        return job.world.rank == 0 ? pt_no_inputs_error() : NULL;
    return job.settings->dump_input_list ? NULL : merge_shares(&job, total);
}

int pt_mpi_dispatch(int argc, char **argv) {
    int rank = pt_tree_of(MPI_COMM_WORLD).rank;
    if (rank != 0)
        announce(false);
    int status = rank == 0 || all_ranks_work ? pt_dispatch(&pt_mpi_program, argc, argv) : 0;
    if (rank == 0 && !all_ranks_work)
        announce(false);
    if (status != 0 && all_ranks_work) {
        char host[MPI_MAX_PROCESSOR_NAME];
        MPI_Get_processor_name(host, &(int){0});
        pt_note("rank %d, on %s, stops the job", rank, host);
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    return status;
}

static const pt_option cluster_options[] = {
    {"node-local", .flag = &node_local,
     .help = "Each node has its own files under these paths; merge those of all nodes"},
    {0},
};

static const pt_command merge_command = {
    .name = "merge",
    .summary = "Add up profiles across MPI ranks",
    .usage = "[options] -o OUTPUT FILE|FOLDER...",
    .description =
        "Start it with mpirun or srun. The ranks split the inputs, which all must be able\n"
        "to read, and rank 0 writes the bytes that 'proftally merge' would. If a rank\n"
        "fails or dies, the job ends and the output is left as it was.\n",
    .tables = (const pt_option *const[]){cluster_options, pt_merge_option_table,
                                         pt_correlation_options, NULL},
    .run = run_merge,
};

const pt_command pt_mpi_program = {
    .name = "proftally-mpi",
    .summary = "Merge LLVM instrumentation profiles on a cluster",
    .usage = "COMMAND [options]",
    .subcommands = (const pt_command *const[]){&merge_command, NULL},
};
