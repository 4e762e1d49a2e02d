// The labels and values of a combo box.
#pragma once

#include <QStringList>
#include <utility>

namespace tenon::gui {

/// The lists are implicitly shared, so copying 100,000 column names to another combo box is O(1).
struct ComboItems {
  QStringList labels;
  QStringList values;

  ComboItems() = default;
  ComboItems(std::initializer_list<std::pair<QString, QString>> items) {
    for (const auto& [label, value] : items) add(label, value);
  }

  void add(const QString& label, const QString& value) {
    labels.append(label);
    values.append(value);
  }

  ComboItems& operator+=(const ComboItems& more) {
    labels += more.labels;
    values += more.values;
    return *this;
  }

  bool operator==(const ComboItems&) const = default;
};

}  // namespace tenon::gui
