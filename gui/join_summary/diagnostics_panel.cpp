#include "gui/join_summary/diagnostics_panel.hpp"

#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "gui/common/option_labels.hpp"
#include "gui/model/job_edits.hpp"
#include "gui/model/message_fixes.hpp"
#include "gui/theme/style.hpp"

namespace tenon::gui {
namespace {

class TintedBox : public QWidget {
 public:
  explicit TintedBox(Severity severity) : severity_(severity) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    draw_panel(painter, rect(), apply_opacity(get_severity_color(severity_), 0.1),
               apply_opacity(get_severity_color(severity_), 0.3), 6);
  }

 private:
  Severity severity_;
};

}  // namespace

DiagnosticsPanel::DiagnosticsPanel(Session& session, std::function<void(const Message&)> show_option)
    : Panel(session), show_option_(std::move(show_option)) {
  connect_session();
}

QStringList DiagnosticsPanel::get_layout_signature() const {
  QStringList signature;
  for (const Notice& notice : collect_notices()) signature << notice.text;
  return signature;
}

QLayout* DiagnosticsPanel::build_layout() {
  constexpr std::size_t kAlwaysShown = 2;
  const std::vector<Notice> list = collect_notices();
  QBoxLayout* column = make_column({}, 4);
  setContentsMargins(12, list.empty() ? 0 : 6, 12, list.empty() ? 0 : 2);
  for (std::size_t i = 0; i < std::min(list.size(), kAlwaysShown); ++i) column->addWidget(make_notice_widget(list[i]));
  if (list.size() <= kAlwaysShown) return column;
  CollapsibleSection* more = controls_.make_section(tr("%1 more").arg(list.size() - kAlwaysShown), [&] {
    QBoxLayout* rest = make_column({}, 4);
    for (std::size_t i = kAlwaysShown; i < list.size(); ++i) rest->addWidget(make_notice_widget(list[i]));
    rest->addStretch();
    QScrollArea* area = make_scroll_area(make_container(rest));
    area->setFixedHeight(list.size() == kAlwaysShown + 1 ? 50 : 110);
    return make_column({area});
  });
  column->addWidget(more->get_toggle(), 0, Qt::AlignLeft);
  column->addWidget(more);
  return column;
}

QWidget* DiagnosticsPanel::make_notice_widget(const Notice& notice) {
  constexpr qsizetype kMaxTextLength = 600;
  QLabel* text =
      make_paragraph(notice.text.size() > kMaxTextLength ? notice.text.left(kMaxTextLength) + u'…' : notice.text);
  text->setObjectName("notice");
  text->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text->setMinimumHeight(26);
  QBoxLayout* row = make_row({new IconLabel(make_severity_icon(notice.severity)), text}, 10);
  row->setStretch(1, 1);
  row->setContentsMargins(10, 3, 4, 3);
  for (const Action& action : notice.actions) {
    QPushButton* button = make_button(escape_mnemonics(action.label), action.on_click);
    button->setObjectName("fix");
    button->setAccessibleDescription(notice.text);
    row->addWidget(button);
  }
  auto* box = new TintedBox(notice.severity);
  box->setLayout(row);
  return box;
}

std::vector<DiagnosticsPanel::Notice> DiagnosticsPanel::collect_notices() const {
  constexpr std::size_t kMaxNotices = 40;
  std::vector<Notice> list;
  if (const auto notice = make_state_notice()) list.push_back(*notice);
  if (const auto notice = make_weak_key_notice()) list.push_back(*notice);
  const Report* report = session_.get_report();
  if (report != nullptr) {
    for (const MatchSuggestion& suggestion : report->near_misses) list.push_back(make_suggestion_notice(suggestion));
  }
  add_assumed_headers(list);
  if (report == nullptr) return list;
  for (const Message& warning : report->warnings) {
    const bool offered = std::ranges::count(report->near_misses, warning.option, &MatchSuggestion::option) > 0;
    if (!offered && list.size() < kMaxNotices) list.push_back(make_message_notice(Severity::Warning, warning));
  }
  return list;
}

std::optional<DiagnosticsPanel::Notice> DiagnosticsPanel::make_state_notice() const {
  const auto reload = [this] { session_.reload(); };
  if (session_.is_stale()) {
    return Notice{
        Severity::Warning, tr("A file has changed on disk since this result was made."), {{tr("Reload"), reload}}};
  }
  if (const auto failure = session_.get_error()) return make_message_notice(Severity::Error, *failure);
  switch (session_.get_state()) {
    case State::Cancelled: return Notice{Severity::Hint, tr("The job was cancelled."), {{tr("Run again"), reload}}};
    case State::NeedsTable:
      return Notice{Severity::Hint, tr("Drop a second file to join with this one, or choose Totals or Stack.")};
    case State::NeedsColumns:
      if (get_job().command == Command::Join && !session_.get_document().is_user_edited()) {
        return Notice{Severity::Hint,
                      tr("No good key was found. Choose the columns that must match, in the panel on the left.")};
      }
      return Notice{Severity::Hint, get_job().command == Command::Join
                                        ? tr("Choose the columns that must match, in the panel on the left.")
                                        : tr("Choose the columns to use, in the panel on the left.")};
    default: return std::nullopt;
  }
}

DiagnosticsPanel::Notice DiagnosticsPanel::make_message_notice(Severity severity, const Message& message) const {
  Notice notice{severity, Localization::format_message(message)};
  for (const MessageFix& fix : list_message_fixes(get_job(), message)) {
    notice.actions.push_back({fix.label, [this, edit = fix.edit] { session_.get_document().edit(edit); }});
  }
  const QString label = get_option_label(to_qstring(message.option));
  if (notice.actions.empty() && !label.isEmpty()) {
    notice.actions.push_back({tr("Change “%1”").arg(label), [this, message] { show_option_(message); }});
  }
  return notice;
}

/// Applies only to the inferred job, since a key that the user chose needs no evidence.
std::optional<DiagnosticsPanel::Notice> DiagnosticsPanel::make_weak_key_notice() const {
  if (session_.get_state() != State::Ready || session_.get_document().is_user_edited()) return std::nullopt;
  const std::vector<KeyCandidate> candidates = session_.get_key_candidates();
  if (get_job().command != Command::Join || candidates.empty() || candidates[0].is_good) return std::nullopt;
  return Notice{Severity::Warning,
                candidates[0].is_many_to_many
                    ? tr("No good key was found. This one repeats on both sides and multiplies rows.")
                    : tr("No good key was found. Check this one, since it may match by chance.")};
}

QString DiagnosticsPanel::describe_relaxation(const QString& option) {
  return option == "--ignore-case"          ? tr("if case is ignored")
         : option == "--ignore-width"       ? tr("if full and half width are ignored")
         : option == "--ignore-accents"     ? tr("if accents are ignored")
         : option == "--ignore-punctuation" ? tr("if punctuation is ignored")
         : option == "--numeric"            ? tr("if keys are compared as numbers")
         : option == "--dates"              ? tr("if keys are read as dates")
                                            : tr("if missing parts of a key match each other");
}

DiagnosticsPanel::Notice DiagnosticsPanel::make_suggestion_notice(const MatchSuggestion& suggestion) const {
  QStringList conditions;
  QStringList labels;
  for (const QString& option : to_qstring(suggestion.option).split(u' ')) {
    conditions += describe_relaxation(option);
    labels += option == "--dates" ? tr("Read as dates") : get_option_label(option);
  }
  const QString count = suggestion.exact ? Localization::format_number(suggestion.rows)
                                         : tr("About %1").arg(Localization::format_number(suggestion.rows));
  const QString sentence = get_job().command != Command::Join ? tr("Groups merge %2 (%1 affected).")
                           : suggestion.rows == 1             ? tr("%1 more row matches %2.")
                                                              : tr("%1 more rows match %2.");
  const auto apply = [this, suggestion] {
    session_.get_document().edit([&](Job& job) { apply_match_suggestion(job, suggestion); });
  };
  return {
      Severity::Hint, sentence.arg(count, QLocale().createSeparatedList(conditions)), {{labels.join(" + "), apply}}};
}

/// The app refers to columns by those names, which the engine takes as confirmation of the header, so it gives no
/// warning.
void DiagnosticsPanel::add_assumed_headers(std::vector<Notice>& list) const {
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) {
    const InputPreview* input_preview = session_.get_preview(i);
    if (input_preview == nullptr || !input_preview->preview.header_assumed || get_job().inputs[i].read.header) continue;
    const auto take_as_data = [this, i] {
      session_.get_document().edit([i](Job& job) { job.inputs[i].read.header = false; }, InferenceScope::All);
    };
    list.push_back({Severity::Hint,
                    tr("The first row of %1 is taken for column names.").arg(get_input_name(i)),
                    {{tr("It is data"), take_as_data}}});
  }
}

}  // namespace tenon::gui
