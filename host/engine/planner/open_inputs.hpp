// Opens a job's inputs, telling the sniffer which columns the job names.
#pragma once

#include "host/engine/job.hpp"
#include "host/engine/plan/logical_plan.hpp"

namespace tenon {

/// Unless `scope` is ReadScope::All, a columnar input is read only for the columns that the job refers to.
Tables open_tables(const Job& job, const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancel,
                   ReadScope scope, ResultMode mode);

/// Opens one input of a retained result again, with all of its columns.
std::shared_ptr<const Table> open_whole_table(const Job& job, std::size_t input,
                                              const std::shared_ptr<SpillContext>& spill_context,
                                              CancellationToken cancel);

std::uint64_t get_total_bytes(const Tables& tables);

/// Whether the table was opened with this column.
bool is_column_read(const Table& table, std::size_t column);

bool are_all_columns_read(const Table& table);

}  // namespace tenon
