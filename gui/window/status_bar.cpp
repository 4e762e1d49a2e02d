#include "gui/window/status_bar.hpp"

#include <QProgressBar>

#include "gui/common/option_labels.hpp"

namespace tenon::gui {

StatusBar::StatusBar(Session& session)
    : session_(session),
      controls_(session.get_document()),
      progress_(new QProgressBar),
      cancel_(make_tool_button(Glyph::Close, tr("Cancel"), [] { TaskManager::get_instance().cancel_titled_tasks(); })) {
  message_->setObjectName("status");
  speed_->setObjectName("speed");
  cancel_->setObjectName("cancel");
  progress_->setAccessibleName(tr("Progress"));
  progress_->setFixedWidth(180);
  progress_->setRange(0, 1000);
  const OptionBinding binding = bind_option(&Resources::device);
  ComboItems devices = make_choice_items(binding.option);
  for (qsizetype i = 0; i < devices.values.size(); ++i)
    devices.labels[i] = get_setting_label(binding.option, devices.values[i]);
  devices.values[0].clear();
  ComboBox* device = controls_.make_combo_box(binding, devices);
  device->setFixedWidth(fontMetrics().horizontalAdvance(devices.labels[0]) + 44);
  addWidget(make_container(make_row({progress_, cancel_, message_, nullptr, speed_, device}, 10), {10, 0, 6, 2}), 1);
  setSizeGripEnabled(false);

  refresh_timer_.setInterval(100);
  connect(&refresh_timer_, &QTimer::timeout, this, &StatusBar::show_activity);
  connect(&TaskManager::get_instance(), &TaskManager::started, this, [this] {
    if (!refresh_timer_.isActive()) refresh_timer_.start();
  });
  connect(&session_.get_document(), &Document::changed, this, [this] { show_status({}); });
  connect(&session_, &Session::changed, this, &StatusBar::show_speed);
  show_activity();
  show_speed();
}

void StatusBar::show_status(const QString& text) {
  status_text_ = text;
  if (!TaskManager::get_instance().get_activity()) return show_activity();
  // The progress bar appears at the next tick, so that a short task does not make it flash.
  if (!progress_->isVisible()) message_->set_text(text);
}

void StatusBar::show_activity() {
  const auto activity = TaskManager::get_instance().get_activity();
  progress_->setVisible(activity.has_value());
  cancel_->setVisible(activity.has_value());
  if (!activity) {
    refresh_timer_.stop();
    return message_->set_text(status_text_);
  }
  if (!refresh_timer_.isActive()) refresh_timer_.start();
  progress_->setValue(qRound(std::min(activity->progress.value_or(0), 1.0) * progress_->maximum()));
  const QString phase = Localization::translate_engine_text(activity->phase);
  message_->set_text(phase.isEmpty() ? activity->title + u'…' : tr("%1: %2…").arg(activity->title, phase));
}

void StatusBar::show_speed() {
  controls_.refresh(session_.get_error());
  const Report* report = session_.get_report();
  if (report == nullptr) return speed_->clear();
  std::uint64_t bytes = 0;
  for (const InputReport& input : report->inputs) bytes += input.bytes;
  const double seconds = std::max(report->seconds, 1e-4);
  const QString time = seconds < 1 ? tr("%1 ms").arg(std::ceil(seconds * 1000)) : tr("%1 s").arg(seconds, 0, 'f', 1);
  QStringList parts{
      to_qstring(report->device).toUpper(), time,
      tr("%1/s").arg(Localization::format_byte_size(static_cast<std::uint64_t>(static_cast<double>(bytes) / seconds)))};
  if (report->spilled_bytes > 0)
    parts += tr("%1 spilled to disk").arg(Localization::format_byte_size(report->spilled_bytes));
  speed_->setText(parts.join(" · "));
  speed_->setToolTip(escape_tooltip(Localization::translate_engine_text(report->device_reason)));
}

}  // namespace tenon::gui
