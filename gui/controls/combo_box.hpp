// A combo box of labelled values whose width and speed do not depend on the item count.
#pragma once

#include <QComboBox>
#include <functional>

#include "gui/common/combo_items.hpp"

class QStringListModel;

namespace tenon::gui {

class ComboBox : public QComboBox {
 public:
  /// `on_selected` is called only for user input.
  ComboBox(const QString& name, std::function<void(const QString&)> on_selected);

  /// Also accepts a typed value.
  ComboBox* make_editable();

  /// A `value` that is not in `items` is added as its own label.
  void show_value(ComboItems items, const QString& value);
  const ComboItems& get_items() const { return items_; }

  void showPopup() override;

 protected:
  bool event(QEvent* event) override;

 private:
  ComboItems items_;
  QStringListModel* labels_;
  std::function<void(const QString&)> on_selected_;
};

}  // namespace tenon::gui
