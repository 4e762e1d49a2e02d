// The Chinese catalogues against the sources that they translate.
#include <QDirIterator>
#include <QProcess>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include "tests/gui/suite.hpp"

namespace tenon::gui {

class Translation : public QObject {
  Q_OBJECT

  using Catalogue = QList<std::pair<QString, QString>>;

  static Catalogue read_catalogue(const QString& path) {
    Catalogue texts;
    QXmlStreamReader xml(read_file(path));
    while (!xml.atEnd()) {
      if (xml.readNext() != QXmlStreamReader::StartElement) continue;
      if (xml.name() == u"source") texts.emplace_back(xml.readElementText(), QString());
      if (xml.name() == u"translation" && xml.isStartElement()) texts.back().second = xml.readElementText();
    }
    return texts;
  }

  /// Returns the sources with adjacent string literals concatenated and their quotes unescaped.
  static QString read_engine_sources() {
    QString text;
    for (QDirIterator files(TENON_SOURCE_DIR "/host", {"*.cpp", "*.hpp"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
      text += read_file(files.next());
    }
    return text.remove(QRegularExpression(R"("\s*\n\s*")")).replace(R"(\")", "\"").replace(R"(\\)", "\\");
  }

 private slots:
  void every_text_of_the_app_is_translated() {
    const QTemporaryDir directory;
    const QString fresh = directory.filePath("fresh.ts");
    QVERIFY(QFile::copy(TENON_SOURCE_DIR "/gui/resources/tenon_zh_CN.ts", fresh));
    const QString sources = TENON_SOURCE_DIR;
    QCOMPARE(
        QProcess::execute(TENON_LUPDATE, {"-silent", "-no-obsolete", "-I", sources, sources + "/gui", "-ts", fresh}),
        0);
    const Catalogue texts = read_catalogue(fresh);
    QVERIFY(texts.size() > 300);
    const QRegularExpression placeholder("%[1-9]");
    for (const auto& [source, translation] : texts) {
      QVERIFY2(!translation.isEmpty() && source.count(placeholder) == translation.count(placeholder),
               qPrintable(source));
    }
  }

  void every_translated_pattern_is_the_engines() {
    const QString sources = read_engine_sources();
    const Catalogue texts = read_catalogue(TENON_SOURCE_DIR "/gui/resources/engine_zh_CN.ts");
    QVERIFY(texts.size() > 30);
    const QRegularExpression placeholder(R"(\{\d?\})");
    QStringList wrong;
    for (const auto& [source, translation] : texts) {
      if (!sources.contains(u'"' + source + u'"') || source.count(placeholder) != translation.count(placeholder))
        wrong += source;
    }
    QVERIFY2(wrong.isEmpty(), qPrintable("change these in gui/resources/engine_zh_CN.ts:\n" + wrong.join(u'\n')));
  }
};

const bool kTranslation = add_suite<Translation>();

}  // namespace tenon::gui

#include "translation_test.moc"
