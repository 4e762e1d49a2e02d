// `tenon cluster`, the internal subcommand that tenon-spark and its executors call. The help does not list it.
//
//   tenon cluster check TASK-SIZE run JOB.json [OPTION...]
//   tenon cluster lead  TASK-SIZE run JOB.json [OPTION...]
//   tenon cluster task  NUMBER CORES GPUS ATTEMPT
#pragma once

#include "host/engine/run.hpp"

namespace tenon::cli {

/// `arguments` are the arguments after `tenon`.
void run_cluster(const std::vector<std::string>& arguments, const std::string& version, const Control& control);

}  // namespace tenon::cli
