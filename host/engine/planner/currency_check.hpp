// Finds the currencies of a column in the first megabyte of a scan's rows, after its filters. The sample that formats
// are inferred from ignores filters and keys, so it cannot tell which amounts will be added or compared.
#pragma once

#include "host/engine/plan/logical_plan.hpp"

namespace tenon {

/// Returns the currency of the first amount that names one, or kNoCurrency. `scan` may have a filter above it.
Currency find_first_currency(const Table& table, const LogicalNode& scan, const ScanTypeCheck& check);

/// Throws if two amounts with the same `key` have different currencies. The aggregate would fail too, but it cannot
/// name a line.
void require_one_currency_per_key(const Table& table, const LogicalNode& scan, const KeyExpressions& key,
                                  const ScanTypeCheck& check);

}  // namespace tenon
