#include "gui/sidebar/table_list.hpp"

#include "gui/model/job_edits.hpp"

namespace tenon::gui {

TableList::TableList(Session& session, std::function<void(std::size_t)> on_open)
    : Panel(session), on_open_(std::move(on_open)) {
  connect_session();
}

QStringList TableList::get_layout_signature() const {
  return get_shown_names() << QString::number(get_job().inputs.size());
}

QLayout* TableList::build_layout() {
  QBoxLayout* cards = make_column({make_heading(tr("Tables"))});
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) cards->addWidget(make_card(i));
  if (get_job().inputs.size() > get_shown_input_count()) {
    const QString more = Localization::format_number(get_job().inputs.size() - get_shown_input_count());
    cards->addWidget(make_paragraph(tr("%1 more tables are not listed.").arg(more), TextEmphasis::Muted));
  }
  return cards;
}

QWidget* TableList::make_card(std::size_t input) {
  auto* details = new ElidedLabel(TextEmphasis::Muted);
  details->setContentsMargins(18, 0, 0, 0);
  auto* card = new Card(tr("Preview %1").arg(get_input_name(input)), [this, input] { on_open_(input); });
  QBoxLayout* row = make_row({}, 0);
  row->addLayout(make_column({make_input_label(input, get_input_name(input), TextEmphasis::Strong), details}, 1), 1);
  if (input > 0) {
    const auto move_up = [input](Job& job) { swap_inputs(job, input - 1, input); };
    row->addWidget(controls_.make_edit_button(Glyph::Up, tr("Move %1 up").arg(get_input_name(input)), move_up,
                                              InferenceScope::Keys));
  }
  const auto remove = [input](Job& job) { remove_input(job, input); };
  row->addWidget(controls_.make_edit_button(Glyph::Close, tr("Remove %1").arg(get_input_name(input)), remove,
                                            InferenceScope::All));
  row->setContentsMargins(8, 6, 4, 6);
  card->setLayout(row);
  controls_.on_refresh([this, details, input] {
    details->set_text(format_summary(input));
    details->setToolTip(escape_tooltip(to_qstring(get_job().inputs[input].path)));
  });
  return card;
}

QString TableList::format_summary(std::size_t input) const {
  const InputPreview* input_preview = session_.get_preview(input);
  if (input_preview == nullptr) return tr("Reading…");
  const Preview& preview = input_preview->preview;
  if (preview.columns.empty()) return tr("Cannot be read");
  const Report* report = session_.get_report();
  const bool exact = report != nullptr || preview.rows_exact;
  const QString rows = Localization::format_row_count(report != nullptr ? report->inputs.at(input).rows : preview.rows);
  if (preview.head_only && !exact) return tr("more than %1").arg(rows);
  const std::uint64_t bytes = report != nullptr ? report->inputs.at(input).bytes : preview.bytes;
  return (exact ? rows : tr("about %1").arg(rows)) + " · " + Localization::format_byte_size(bytes);
}

}  // namespace tenon::gui
