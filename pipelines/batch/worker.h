#pragma once

#include "physcore/function_ref.h"
#include "pipelines/batch/job.h"

namespace pipelines {

/// Makes the tables that every job needs, so that copies of this process need not.
void prepare_for_jobs();

/// Does a job in this process, whose memory it limits, and writes its assets' files. Whatever goes wrong short of a
/// crash comes out as a finding.
void do_job(const Job& job, physcore::FunctionRef<void(const WorkerMessage&)> send);

}  // namespace pipelines
