// Stores clipboard text as input files.
#pragma once

#include "host/engine/job.hpp"

class QMimeData;

namespace tenon::gui {

/// Writes the text to a private directory under the app's data directory, which is removed at exit. Throws Error.
Input store_pasted_table(const QMimeData& data);

/// Exempts the job's pasted tables from removal, because a saved job or a copied command refers to them.
void keep_pasted_tables(const Job& job);

}  // namespace tenon::gui
