// Settings that persist between runs, and the paths of the app's own files.
#pragma once

#include <QStringList>
#include <QVariant>

namespace tenon::gui {

/// Returns an invalid QVariant if `key` was never set.
QVariant get_preference(const QString& key);

/// Writes on a background thread, since QSettings blocks on disk I/O.
void set_preference(const QString& key, const QVariant& value);

void reload_preferences();

/// Loads the translations for a locale name such as "zh_CN", or for the system's language if it is empty.
void apply_language(const QString& name);

/// Paths of the saved jobs that still exist, most recent first.
QStringList get_recent_jobs();
void add_recent_job(const QString& path);

/// The initial directory of file dialogs.
QString get_last_directory();
void set_last_directory_from(const QString& path);

QString get_samples_directory();

}  // namespace tenon::gui
