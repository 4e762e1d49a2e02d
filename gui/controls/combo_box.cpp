#include "gui/controls/combo_box.hpp"

#include <QEvent>
#include <QLineEdit>
#include <QListView>
#include <QStringListModel>
#include <QStyledItemDelegate>

#include "gui/common/localization.hpp"

namespace tenon::gui {
namespace {

class PaddedItemDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, option.fontMetrics.height() + 9};
  }
};

}  // namespace

ComboBox::ComboBox(const QString& name, std::function<void(const QString&)> on_selected)
    : labels_(new QStringListModel(this)), on_selected_(std::move(on_selected)) {
  setAccessibleName(name);
  setModel(labels_);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(3);
  setIconSize({0, 0});
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setMaxVisibleItems(16);
  connect(this, &QComboBox::activated, this, [this](int index) { on_selected_(items_.values.value(index)); });
}

ComboBox* ComboBox::make_editable() {
  setEditable(true);
  setCompleter(nullptr);
  setInsertPolicy(NoInsert);
  lineEdit()->setTextMargins(2, 0, 0, 0);
  connect(lineEdit(), &QLineEdit::editingFinished, this, [this] {
    if (!lineEdit()->isModified()) return;
    lineEdit()->setModified(false);
    on_selected_(items_.values.value(items_.labels.indexOf(currentText()), currentText()));
  });
  return this;
}

void ComboBox::show_value(ComboItems items, const QString& value) {
  if (isEditable() && lineEdit()->isModified()) return;
  if (!value.isEmpty() && !items.values.contains(value)) items.add(format_cell(value.toStdString()), value);
  if (items != items_) {
    items_ = std::move(items);
    labels_->setStringList(items_.labels);
  }
  setCurrentIndex(static_cast<int>(items_.values.indexOf(value)));
  setToolTip(escape_tooltip(currentText()));
  if (isEditable() && !hasFocus()) lineEdit()->setCursorPosition(0);
}

/// The tooltip repeats the value, so it is shown only when the value is elided.
bool ComboBox::event(QEvent* event) {
  const bool is_redundant_tooltip =
      event->type() == QEvent::ToolTip && fontMetrics().horizontalAdvance(currentText()) < width() - 32;
  return is_redundant_tooltip || QComboBox::event(event);
}

void ComboBox::showPopup() {
  constexpr qsizetype kMaxMeasuredItems = 100;
  int max_width = 0;
  for (const QString& label : items_.labels.mid(0, kMaxMeasuredItems)) {
    max_width = std::max(max_width, fontMetrics().horizontalAdvance(label));
  }
  view()->setMinimumWidth(std::min(max_width + 32, 480));
  static_cast<QListView*>(view())->setUniformItemSizes(true);
  if (dynamic_cast<PaddedItemDelegate*>(itemDelegate()) == nullptr) setItemDelegate(new PaddedItemDelegate(this));
  QComboBox::showPopup();
}

}  // namespace tenon::gui
