/* Compiles only if the profiler's own declarations agree with OpenMP's headers. */
#include "support/real.h"

#include <omp-tools.h>
#include <omp.h>

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours)
SAME(PT_OMPT_DEVICE_INITIALIZE, ompt_callback_device_initialize);
SAME(PT_OMPT_DATA_OPERATION, ompt_callback_target_data_op_emi);
SAME(PT_OMPT_SUBMIT, ompt_callback_target_submit_emi);
SAME(PT_OMPT_DEVICE_FINALIZE, ompt_callback_device_finalize);
SAME(PT_OMPT_PLAIN_DATA_OPERATION, ompt_callback_target_data_op);
SAME(PT_OMPT_PLAIN_SUBMIT, ompt_callback_target_submit);
SAME(PT_OMPT_SOMETIMES, ompt_set_sometimes);
#define SAME_PLACE(ours, theirs)                                                                   \
    SAME(offsetof(pt_ompt_record, ours), offsetof(ompt_record_ompt_t, theirs))
SAME_PLACE(time, time);
SAME_PLACE(data.id, record.target_data_op.host_op_id);
SAME_PLACE(data.end_time, record.target_data_op.end_time);
SAME_PLACE(kernel.id, record.target_kernel.host_op_id);
SAME_PLACE(kernel.end_time, record.target_kernel.end_time);
SAME(PT_OMPT_BEGIN, ompt_scope_begin);
SAME(PT_OMPT_END, ompt_scope_end);
SAME(PT_OMPT_ALLOCATE, ompt_target_data_alloc);
SAME(PT_OMPT_TO_DEVICE, ompt_target_data_transfer_to_device);
SAME(PT_OMPT_FROM_DEVICE, ompt_target_data_transfer_from_device);
SAME(PT_OMPT_DELETE, ompt_target_data_delete);
SAME(PT_OMPT_ASYNCHRONOUS + PT_OMPT_DELETE, ompt_target_data_delete_async);
#if __clang_major__ >= 23
SAME(PT_OMPT_TRANSFER, ompt_target_data_transfer);
#endif
SAME(sizeof(pt_ompt_tool), sizeof(ompt_start_tool_result_t));
SAME(offsetof(pt_ompt_tool, finalize), offsetof(ompt_start_tool_result_t, finalize));
