#include "gui/common/preferences.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QLibraryInfo>
#include <QSettings>
#include <QTranslator>
#include <mutex>

#include "gui/common/async_task.hpp"

namespace tenon::gui {
namespace {

QVariantMap read_preferences() {
  const QSettings settings;
  QVariantMap values;
  for (const QString& key : settings.allKeys()) values[key] = settings.value(key);
  return values;
}

/// Loaded once; accessed only by the UI thread.
QVariantMap& get_cached_preferences() {
  static QVariantMap values = read_preferences();
  return values;
}

QStringList filter_existing_paths(QStringList paths) {
  paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  return paths;
}

QStringList limit_recent_jobs(QStringList paths) {
  constexpr qsizetype kMaxRecentJobs = 8;
  paths.removeDuplicates();
  return paths.mid(0, kMaxRecentJobs);
}

/// Merges the "recent" list with the stored one, which another window may have changed since it was loaded.
void write_preference(QSettings& settings, const QString& key, const QVariant& value) {
  if (key != "recent") return settings.setValue(key, value);
  const QStringList saved = filter_existing_paths(settings.value(key).toStringList());
  settings.setValue(key, limit_recent_jobs(value.toStringList().mid(0, 1) + saved + value.toStringList()));
}

}  // namespace

QVariant get_preference(const QString& key) { return get_cached_preferences().value(key); }

void set_preference(const QString& key, const QVariant& value) {
  static std::mutex pending_mutex;
  static std::mutex write_mutex;
  static QVariantMap pending_changes;
  if (std::exchange(get_cached_preferences()[key], value) == value) return;
  const std::lock_guard lock(pending_mutex);
  pending_changes[key] = value;
  TaskManager::get_instance().get_thread_pool().start([] {
    const std::lock_guard write_lock(write_mutex);
    QSettings settings;
    std::unique_lock pending_lock(pending_mutex);
    const QVariantMap changes = std::exchange(pending_changes, {});
    pending_lock.unlock();
    for (auto change = changes.cbegin(); change != changes.cend(); ++change)
      write_preference(settings, change.key(), *change);
  });
}

void reload_preferences() { get_cached_preferences() = read_preferences(); }

void apply_language(const QString& name) {
  QCoreApplication* app = QCoreApplication::instance();
  qDeleteAll(app->findChildren<QTranslator*>());
  const QLocale locale = name.isEmpty() ? QLocale::system() : QLocale(name);
  QLocale::setDefault(locale.language() == QLocale::C ? QLocale(QLocale::English) : locale);
  const auto install = [&](const QString& catalogue, const QString& directory) {
    auto* translator = new QTranslator(app);
    return translator->load(locale, catalogue, "_", directory) && QCoreApplication::installTranslator(translator);
  };
  // Qt's own catalogue is installed only with the app's, so that a window never mixes two languages.
  if (locale.language() != QLocale::English && install("tenon", ":/i18n")) {
    install("engine", ":/i18n");
    install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
  }
}

QStringList get_recent_jobs() { return filter_existing_paths(get_preference("recent").toStringList()); }

void add_recent_job(const QString& path) {
  set_preference("recent", limit_recent_jobs(QStringList{path} + get_recent_jobs()));
}

QString get_last_directory() {
  return get_preference("folder").isValid() ? get_preference("folder").toString() : QDir::homePath();
}

void set_last_directory_from(const QString& path) {
  set_preference("folder", QFileInfo(QDir::cleanPath(path)).absolutePath());
}

QString get_samples_directory() {
  return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/tenon/samples");
}

}  // namespace tenon::gui
