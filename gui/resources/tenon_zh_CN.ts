<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>AdvancedOptions</name>
    <message>
        <source>Matching</source>
        <translation>匹配方式</translation>
    </message>
    <message>
        <source>Rows and order</source>
        <translation>行与顺序</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Memory and threads</source>
        <translation>内存与线程</translation>
    </message>
    <message>
        <source>Ａ１ matches A1</source>
        <translation>Ａ１ 与 A1 匹配</translation>
    </message>
    <message>
        <source>An empty key matches another empty key</source>
        <translation>空键与空键也算匹配</translation>
    </message>
    <message>
        <source>No check</source>
        <translation>不检查</translation>
    </message>
    <message>
        <source>Each row of the first table gets the latest row of the second at or before its time</source>
        <translation>第一张表的每一行，与第二张表中不晚于其时间的最近一行匹配</translation>
    </message>
    <message>
        <source>Time column of %1</source>
        <translation>%1 的时间列</translation>
    </message>
    <message>
        <source>Not used</source>
        <translation>不使用</translation>
    </message>
    <message>
        <source>Such as 30s or 2d</source>
        <translation>如 30s 或 2d</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>No limit</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Ascending</source>
        <translation>升序</translation>
    </message>
    <message>
        <source>Descending</source>
        <translation>降序</translation>
    </message>
    <message>
        <source>Direction</source>
        <translation>方向</translation>
    </message>
    <message>
        <source>Remove this sort</source>
        <translation>移除此排序</translation>
    </message>
    <message>
        <source>Add a column to sort by</source>
        <translation>添加排序列</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>留空</translation>
    </message>
    <message>
        <source>Names the tables that each row came from</source>
        <translation>注明每一行来自哪些表</translation>
    </message>
    <message>
        <source>New name</source>
        <translation>新列名</translation>
    </message>
    <message>
        <source>Remove this column</source>
        <translation>移除此列</translation>
    </message>
    <message>
        <source>Choose and rename columns</source>
        <translation>选择并重命名列</translation>
    </message>
    <message>
        <source>Add a column</source>
        <translation>添加一列</translation>
    </message>
    <message>
        <source>All cores</source>
        <translation>所有核心</translation>
    </message>
    <message>
        <source>Málaga matches Malaga</source>
        <translation>Málaga 与 Malaga 匹配</translation>
    </message>
    <message>
        <source>TXN-100 matches TXN100</source>
        <translation>TXN-100 与 TXN100 匹配</translation>
    </message>
    <message>
        <source>Date order in %1</source>
        <translation>%1 中的日期顺序</translation>
    </message>
    <message>
        <source>Not set</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>Compare this column</source>
        <translation>比较此列</translation>
    </message>
    <message>
        <source>Add a column to ignore</source>
        <translation>添加要忽略的列</translation>
    </message>
</context>
<context>
    <name>AggregateEditor</name>
    <message>
        <source>Calculate</source>
        <translation>计算</translation>
    </message>
    <message>
        <source>Add a calculation</source>
        <translation>添加计算</translation>
    </message>
    <message>
        <source>Count of rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>Sum</source>
        <translation>求和</translation>
    </message>
    <message>
        <source>Average</source>
        <translation>平均值</translation>
    </message>
    <message>
        <source>Smallest</source>
        <translation>最小值</translation>
    </message>
    <message>
        <source>Largest</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>First</source>
        <translation>第一个</translation>
    </message>
    <message>
        <source>Last</source>
        <translation>最后一个</translation>
    </message>
    <message>
        <source>List</source>
        <translation>列出</translation>
    </message>
    <message>
        <source>List of distinct</source>
        <translation>去重列出</translation>
    </message>
    <message>
        <source>Count of distinct</source>
        <translation>去重计数</translation>
    </message>
    <message>
        <source>Calculation</source>
        <translation>计算方式</translation>
    </message>
    <message>
        <source>Column to calculate from</source>
        <translation>要计算的列</translation>
    </message>
    <message>
        <source>Remove this calculation</source>
        <translation>移除此计算</translation>
    </message>
    <message>
        <source>Name (optional)</source>
        <translation>列名（可选）</translation>
    </message>
    <message>
        <source>Name of the calculated column</source>
        <translation>计算结果的列名</translation>
    </message>
    <message>
        <source>in each table</source>
        <translation>在每张表中</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>在 %1 中</translation>
    </message>
    <message>
        <source>Table to calculate in</source>
        <translation>要计算的表</translation>
    </message>
</context>
<context>
    <name>CollapsibleSection</name>
    <message>
        <source>%1 (%2 set)</source>
        <translation>%1（已设 %2 项）</translation>
    </message>
</context>
<context>
    <name>ControlFactory</name>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
</context>
<context>
    <name>DiagnosticsPanel</name>
    <message>
        <source>%1 more</source>
        <translation>另有 %1 条</translation>
    </message>
    <message>
        <source>A file has changed on disk since this result was made.</source>
        <translation>生成此结果后，磁盘上有文件发生了变化。</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>The job was cancelled.</source>
        <translation>任务已取消。</translation>
    </message>
    <message>
        <source>Run again</source>
        <translation>重新运行</translation>
    </message>
    <message>
        <source>Drop a second file to join with this one, or choose Totals or Stack.</source>
        <translation>再拖入一个文件与之连接，或者选择“汇总”或“堆叠”。</translation>
    </message>
    <message>
        <source>Choose the columns that must match, in the panel on the left.</source>
        <translation>请在左侧选择用于匹配的列。</translation>
    </message>
    <message>
        <source>Choose the columns to use, in the panel on the left.</source>
        <translation>请在左侧选择要使用的列。</translation>
    </message>
    <message>
        <source>Change “%1”</source>
        <translation>更改“%1”</translation>
    </message>
    <message>
        <source>if case is ignored</source>
        <translation>如果忽略大小写</translation>
    </message>
    <message>
        <source>if full and half width are ignored</source>
        <translation>如果忽略全角与半角</translation>
    </message>
    <message>
        <source>if keys are compared as numbers</source>
        <translation>如果按数值比较键</translation>
    </message>
    <message>
        <source>if keys are read as dates</source>
        <translation>如果把键当作日期</translation>
    </message>
    <message>
        <source>if missing parts of a key match each other</source>
        <translation>如果键中缺失的部分也能互相匹配</translation>
    </message>
    <message>
        <source>About %1</source>
        <translation>约 %1</translation>
    </message>
    <message>
        <source>Groups merge %2 (%1 affected).</source>
        <translation>%2，部分分组会合并（涉及 %1 个）。</translation>
    </message>
    <message>
        <source>%1 more row matches %2.</source>
        <translation>%2，还能多匹配 %1 行。</translation>
    </message>
    <message>
        <source>%1 more rows match %2.</source>
        <translation>%2，还能多匹配 %1 行。</translation>
    </message>
    <message>
        <source>Read as dates</source>
        <translation>当作日期</translation>
    </message>
    <message>
        <source>The first row of %1 is taken for column names.</source>
        <translation>已把 %1 的第一行当作列名。</translation>
    </message>
    <message>
        <source>It is data</source>
        <translation>这是数据</translation>
    </message>
    <message>
        <source>No good key was found. Choose the columns that must match, in the panel on the left.</source>
        <translation>未找到合适的键。请在左侧选择用于匹配的列。</translation>
    </message>
    <message>
        <source>No good key was found. This one repeats on both sides and multiplies rows.</source>
        <translation>未找到合适的键。当前的键在两侧都有重复，会使行数成倍增加。</translation>
    </message>
    <message>
        <source>No good key was found. Check this one, since it may match by chance.</source>
        <translation>未找到合适的键。当前的键可能只是碰巧匹配，请核对。</translation>
    </message>
    <message>
        <source>if accents are ignored</source>
        <translation>如果忽略重音符号</translation>
    </message>
    <message>
        <source>if punctuation is ignored</source>
        <translation>如果忽略标点符号</translation>
    </message>
</context>
<context>
    <name>ExportDialog</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>One line per row, with {column} for each cell and \t for a tab</source>
        <translation>每行输出一行文本：{列名} 代表单元格，\t 代表制表符</translation>
    </message>
    <message>
        <source>More settings</source>
        <translation>更多设置</translation>
    </message>
    <message>
        <source>Lines from a template</source>
        <translation>按模板生成文本</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>End the name in .gz or .zst to compress it, or in / for a folder of part files</source>
        <translation>名称以 .gz 或 .zst 结尾会压缩；以 / 结尾会生成包含分片文件的文件夹</translation>
    </message>
    <message>
        <source>Not written</source>
        <translation>不写出</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>For a name that ends in /</source>
        <translation>用于以 / 结尾的名称</translation>
    </message>
    <message>
        <source>As the format has it</source>
        <translation>按格式默认</translation>
    </message>
    <message>
        <source>Also write</source>
        <translation>同时写出</translation>
    </message>
    <message>
        <source>Unmatched in %1</source>
        <translation>%1 未匹配的行</translation>
    </message>
    <message>
        <source>Give the file a name.</source>
        <translation>请填写文件名。</translation>
    </message>
    <message>
        <source>%1 already exists. Replace it?</source>
        <translation>%1 已存在。要替换吗？</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Content</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
</context>
<context>
    <name>Exporter</name>
    <message>
        <source>Another export is still running.</source>
        <translation>上一次导出尚未完成。</translation>
    </message>
    <message>
        <source>The whole result</source>
        <translation>完整结果</translation>
    </message>
    <message>
        <source>The whole result: %1</source>
        <translation>完整结果：%1</translation>
    </message>
    <message>
        <source>This tab as it is shown: %1</source>
        <translation>当前标签页所显示的内容：%1</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>正在导出</translation>
    </message>
    <message>
        <source>Exported %1 to %2</source>
        <translation>已将 %1导出到 %2</translation>
    </message>
    <message>
        <source>Nothing was exported</source>
        <translation>未导出任何内容</translation>
    </message>
</context>
<context>
    <name>FileActions</name>
    <message>
        <source>Add tables</source>
        <translation>添加表</translation>
    </message>
    <message>
        <source>Add a folder as one table</source>
        <translation>把文件夹添加为一张表</translation>
    </message>
    <message>
        <source>Open a job</source>
        <translation>打开任务</translation>
    </message>
    <message>
        <source>Tenon jobs (*.json)</source>
        <translation>Tenon 任务 (*.json)</translation>
    </message>
    <message>
        <source>Copy some cells in a spreadsheet first</source>
        <translation>请先在电子表格中复制单元格</translation>
    </message>
    <message>
        <source>Save the job</source>
        <translation>保存任务</translation>
    </message>
    <message>
        <source>Saved the job as %1</source>
        <translation>任务已保存为 %1</translation>
    </message>
    <message>
        <source>Save this job, so that you can run it again?</source>
        <translation>要保存此任务以便再次运行吗？</translation>
    </message>
    <message>
        <source>Don&apos;t save</source>
        <translation>不保存</translation>
    </message>
</context>
<context>
    <name>HotKeyChart</name>
    <message>
        <source>Keys with the most rows</source>
        <translation>产生行数最多的键</translation>
    </message>
</context>
<context>
    <name>InputPane</name>
    <message>
        <source>More settings</source>
        <translation>更多设置</translation>
    </message>
    <message>
        <source>Comma</source>
        <translation>逗号</translation>
    </message>
    <message>
        <source>Tab</source>
        <translation>制表符</translation>
    </message>
    <message>
        <source>Semicolon</source>
        <translation>分号</translation>
    </message>
    <message>
        <source>Vertical bar</source>
        <translation>竖线</translation>
    </message>
    <message>
        <source>Spaces</source>
        <translation>空格</translation>
    </message>
    <message>
        <source>Wide gaps</source>
        <translation>连续空格</translation>
    </message>
    <message>
        <source>Byte 1 (Hive)</source>
        <translation>字节 1（Hive）</translation>
    </message>
    <message>
        <source>Western (Windows-1252)</source>
        <translation>西欧（Windows-1252）</translation>
    </message>
    <message>
        <source>Simplified Chinese (GB18030)</source>
        <translation>简体中文（GB18030/GBK）</translation>
    </message>
    <message>
        <source>Traditional Chinese (Big5)</source>
        <translation>繁体中文（Big5）</translation>
    </message>
    <message>
        <source>Japanese (Shift JIS)</source>
        <translation>日文（Shift JIS）</translation>
    </message>
    <message>
        <source>Korean (EUC-KR)</source>
        <translation>韩文（EUC-KR）</translation>
    </message>
    <message>
        <source>Central European (Windows-1250)</source>
        <translation>中欧（Windows-1250）</translation>
    </message>
    <message>
        <source>Cyrillic (Windows-1251)</source>
        <translation>西里尔文（Windows-1251）</translation>
    </message>
    <message>
        <source>%1 (auto)</source>
        <translation>%1（自动）</translation>
    </message>
    <message>
        <source>First sheet</source>
        <translation>第一个工作表</translation>
    </message>
    <message>
        <source>All sheets</source>
        <translation>所有工作表</translation>
    </message>
    <message>
        <source>Such as #</source>
        <translation>例如 #</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Doubled quote</source>
        <translation>双写引号</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Such as NA; NULL</source>
        <translation>如 NA; NULL</translation>
    </message>
    <message>
        <source>1,5 is one and a half</source>
        <translation>1,5 表示一点五</translation>
    </message>
    <message>
        <source>First rows of %1</source>
        <translation>%1 的前几行</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Cannot be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No rows</source>
        <translation>没有行</translation>
    </message>
</context>
<context>
    <name>KeyEditor</name>
    <message>
        <source>Every row is paired with every other, so there is no key.</source>
        <translation>所有行两两组合，因此不需要键。</translation>
    </message>
    <message>
        <source>Join the tables one after another, each by a key of its own</source>
        <translation>依次连接各表，每张表使用自己的键</translation>
    </message>
    <message>
        <source>A different key for each table</source>
        <translation>每张表使用不同的键</translation>
    </message>
    <message>
        <source>Oslo matches OSLO</source>
        <translation>Oslo 与 OSLO 匹配</translation>
    </message>
    <message>
        <source>7 matches 007 and 7.0</source>
        <translation>7 与 007、7.0 匹配</translation>
    </message>
    <message>
        <source>Match on</source>
        <translation>匹配依据</translation>
    </message>
    <message>
        <source>One row for each</source>
        <translation>分组依据</translation>
    </message>
    <message>
        <source>Order by key</source>
        <translation>按键排序</translation>
    </message>
    <message>
        <source>Likely keys</source>
        <translation>推荐的键</translation>
    </message>
    <message>
        <source>about %1% match</source>
        <translation>约 %1% 匹配</translation>
    </message>
    <message>
        <source>Key column of %1</source>
        <translation>%1 的键列</translation>
    </message>
    <message>
        <source>and</source>
        <translation>并且</translation>
    </message>
    <message>
        <source>Remove this key column</source>
        <translation>移除此键列</translation>
    </message>
    <message>
        <source>Add a key column</source>
        <translation>添加键列</translation>
    </message>
    <message>
        <source>Earlier column that %1 matches</source>
        <translation>与 %1 匹配的前表列</translation>
    </message>
    <message>
        <source>Choose a column</source>
        <translation>选择一列</translation>
    </message>
    <message>
        <source>no match in the sample</source>
        <translation>样本中没有匹配</translation>
    </message>
    <message>
        <source>%1, multiplies rows</source>
        <translation>%1，会使行数成倍增加</translation>
    </message>
    <message>
        <source>%1, perhaps by chance</source>
        <translation>%1，可能只是巧合</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>As for the whole job</source>
        <translation>与整个任务相同</translation>
    </message>
    <message>
        <source>Only rows that match (inner)</source>
        <translation>仅匹配的行（内连接）</translation>
    </message>
    <message>
        <source>All earlier rows (left)</source>
        <translation>之前的所有行（左连接）</translation>
    </message>
    <message>
        <source>All rows of this table (right)</source>
        <translation>此表的所有行（右连接）</translation>
    </message>
    <message>
        <source>All rows of both (full)</source>
        <translation>两侧的所有行（全连接）</translation>
    </message>
    <message>
        <source>Earlier rows with a match (semi)</source>
        <translation>之前有匹配的行（半连接）</translation>
    </message>
    <message>
        <source>Earlier rows with no match (anti)</source>
        <translation>之前无匹配的行（反连接）</translation>
    </message>
    <message>
        <source>Rows to keep when joining %1</source>
        <translation>连接 %1 时保留的行</translation>
    </message>
</context>
<context>
    <name>Localization</name>
    <message>
        <source>Match the latest time</source>
        <translation>按最近时间匹配</translation>
    </message>
    <message>
        <source>Decimal comma</source>
        <translation>逗号作小数点</translation>
    </message>
    <message>
        <source>Delimiter</source>
        <translation>分隔符</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Drop repeated rows</source>
        <translation>去除重复行</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>编码</translation>
    </message>
    <message>
        <source>Escape</source>
        <translation>转义符</translation>
    </message>
    <message>
        <source>Stop above (rows)</source>
        <translation>超过此行数则停止</translation>
    </message>
    <message>
        <source>Fill gaps with</source>
        <translation>空缺处填入</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>First row</source>
        <translation>第一行</translation>
    </message>
    <message>
        <source>Ignore case</source>
        <translation>忽略大小写</translation>
    </message>
    <message>
        <source>Ignore full and half width</source>
        <translation>忽略全角与半角</translation>
    </message>
    <message>
        <source>Add a source column</source>
        <translation>添加来源列</translation>
    </message>
    <message>
        <source>Keep first (rows)</source>
        <translation>只保留前几行</translation>
    </message>
    <message>
        <source>Match missing keys</source>
        <translation>匹配缺失的键</translation>
    </message>
    <message>
        <source>Memory limit (MiB)</source>
        <translation>内存上限（MiB）</translation>
    </message>
    <message>
        <source>Repeated keys</source>
        <translation>重复的键</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Missing values</source>
        <translation>缺失值</translation>
    </message>
    <message>
        <source>Compare as numbers</source>
        <translation>按数值比较</translation>
    </message>
    <message>
        <source>Match on</source>
        <translation>匹配依据</translation>
    </message>
    <message>
        <source>Row order</source>
        <translation>行的顺序</translation>
    </message>
    <message>
        <source>Output delimiter</source>
        <translation>输出分隔符</translation>
    </message>
    <message>
        <source>Header row</source>
        <translation>表头行</translation>
    </message>
    <message>
        <source>Part files</source>
        <translation>分片文件数</translation>
    </message>
    <message>
        <source>Quote</source>
        <translation>引号</translation>
    </message>
    <message>
        <source>Uneven rows</source>
        <translation>列数不齐的行</translation>
    </message>
    <message>
        <source>Rejected rows</source>
        <translation>拒收的行</translation>
    </message>
    <message>
        <source>Report</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>Result columns</source>
        <translation>结果列</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>工作表</translation>
    </message>
    <message>
        <source>Skip lines</source>
        <translation>跳过行数</translation>
    </message>
    <message>
        <source>Skip last lines</source>
        <translation>跳过末尾行数</translation>
    </message>
    <message>
        <source>Comment prefix</source>
        <translation>注释前缀</translation>
    </message>
    <message>
        <source>Column for the file name</source>
        <translation>文件名列</translation>
    </message>
    <message>
        <source>Total rows</source>
        <translation>合计行</translation>
    </message>
    <message>
        <source>Sort by</source>
        <translation>排序依据</translation>
    </message>
    <message>
        <source>Temporary folder</source>
        <translation>临时文件夹</translation>
    </message>
    <message>
        <source>Template</source>
        <translation>模板</translation>
    </message>
    <message>
        <source>Thousands mark</source>
        <translation>千位分隔符</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程数</translation>
    </message>
    <message>
        <source>Tolerance</source>
        <translation>时间容差</translation>
    </message>
    <message>
        <source>Unmatched rows</source>
        <translation>未匹配的行</translation>
    </message>
    <message>
        <source>Check keys</source>
        <translation>检查键</translation>
    </message>
    <message>
        <source>Use only rows where</source>
        <translation>只使用满足条件的行</translation>
    </message>
    <message>
        <source>1 row</source>
        <translation>1 行</translation>
    </message>
    <message>
        <source>%1 rows</source>
        <translation>%1 行</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>%1, line %2: %3</source>
        <translation>%1 第 %2 行：%3</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Comparison</source>
        <translation>比较方式</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>空</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Remove this condition</source>
        <translation>移除此条件</translation>
    </message>
    <message>
        <source>Add a condition on rows</source>
        <translation>添加行条件</translation>
    </message>
    <message>
        <source>Choose a column</source>
        <translation>选择一列</translation>
    </message>
    <message>
        <source>key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>That is too much for the clipboard. Select fewer cells, or export them.</source>
        <translation>内容太多，无法放入剪贴板。请少选一些单元格，或者改用导出。</translation>
    </message>
    <message>
        <source>The pasted cells could not be stored: %1</source>
        <translation>无法保存粘贴的单元格：%1</translation>
    </message>
    <message>
        <source>A file has changed on disk since this result was made. Reload it first.</source>
        <translation>生成此结果后，磁盘上有文件发生了变化。请先重新加载。</translation>
    </message>
    <message>
        <source>Factories</source>
        <translation>工厂</translation>
    </message>
    <message>
        <source>Join two lists that are separated by spaces</source>
        <translation>连接两份以空格分隔的清单</translation>
    </message>
    <message>
        <source>Factories, plain</source>
        <translation>工厂（无表头）</translation>
    </message>
    <message>
        <source>The same with tabs and no column names</source>
        <translation>同样的数据，以制表符分隔且没有列名</translation>
    </message>
    <message>
        <source>Scores</source>
        <translation>成绩</translation>
    </message>
    <message>
        <source>Each student&apos;s totals over three files</source>
        <translation>汇总三个文件中每位学生的成绩</translation>
    </message>
    <message>
        <source>Payments</source>
        <translation>支付</translation>
    </message>
    <message>
        <source>Match two logs and set bad lines aside</source>
        <translation>匹配两份日志，并挑出错误的行</translation>
    </message>
    <message>
        <source>Schools</source>
        <translation>学校</translation>
    </message>
    <message>
        <source>Stack a tab file and a comma file</source>
        <translation>堆叠制表符文件和逗号文件</translation>
    </message>
    <message>
        <source>Hadoop text</source>
        <translation>Hadoop 文本</translation>
    </message>
    <message>
        <source>Tab-separated text</source>
        <translation>制表符分隔的文本</translation>
    </message>
    <message>
        <source>Likely keys</source>
        <translation>推荐的键</translation>
    </message>
    <message>
        <source>%1 (e.g. %2)</source>
        <translation>%1（如 %2）</translation>
    </message>
    <message>
        <source>Dates</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>Ignore accents</source>
        <translation>忽略重音符号</translation>
    </message>
    <message>
        <source>Do not compare</source>
        <translation>不比较的列</translation>
    </message>
    <message>
        <source>Ignore punctuation</source>
        <translation>忽略标点符号</translation>
    </message>
    <message>
        <source>Invalid numbers and dates</source>
        <translation>无效的数字和日期</translation>
    </message>
    <message>
        <source>Type of one column</source>
        <translation>单列的类型</translation>
    </message>
    <message>
        <source>Column types</source>
        <translation>列类型</translation>
    </message>
    <message>
        <source>Year, month, day</source>
        <translation>年、月、日</translation>
    </message>
    <message>
        <source>Day, month, year</source>
        <translation>日、月、年</translation>
    </message>
    <message>
        <source>Month, day, year</source>
        <translation>月、日、年</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>GPU</source>
        <translation>GPU</translation>
    </message>
    <message>
        <source>CSV</source>
        <translation>CSV</translation>
    </message>
    <message>
        <source>CSV for Excel (no cell runs as a formula)</source>
        <translation>供 Excel 使用的 CSV（单元格不会作为公式执行）</translation>
    </message>
    <message>
        <source>JSON lines</source>
        <translation>JSON Lines</translation>
    </message>
    <message>
        <source>Aligned text, for reading</source>
        <translation>对齐的文本（便于阅读）</translation>
    </message>
    <message>
        <source>Excel workbook</source>
        <translation>Excel 工作簿</translation>
    </message>
    <message>
        <source>Parquet</source>
        <translation>Parquet</translation>
    </message>
    <message>
        <source>Column names</source>
        <translation>列名</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Stop with an error</source>
        <translation>报错并停止</translation>
    </message>
    <message>
        <source>Skip and list them</source>
        <translation>跳过并列出</translation>
    </message>
    <message>
        <source>Every combination</source>
        <translation>所有组合</translation>
    </message>
    <message>
        <source>First match only</source>
        <translation>只取第一个匹配</translation>
    </message>
    <message>
        <source>Last match only</source>
        <translation>只取最后一个匹配</translation>
    </message>
    <message>
        <source>Pair off in order</source>
        <translation>按顺序一一配对</translation>
    </message>
    <message>
        <source>By key</source>
        <translation>按键</translation>
    </message>
    <message>
        <source>By key, as text</source>
        <translation>按键（作为文本）</translation>
    </message>
    <message>
        <source>As in the files</source>
        <translation>按文件中的顺序</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>有</translation>
    </message>
    <message>
        <source>No</source>
        <translation>无</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Pad short rows</source>
        <translation>补齐较短的行</translation>
    </message>
    <message>
        <source>Reject and list them</source>
        <translation>拒收并列出</translation>
    </message>
    <message>
        <source>Read as data</source>
        <translation>当作数据</translation>
    </message>
    <message>
        <source>Number</source>
        <translation>数字</translation>
    </message>
    <message>
        <source>Date</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>All as text</source>
        <translation>全部为文本</translation>
    </message>
    <message>
        <source>Inferred from the values</source>
        <translation>根据值推断</translation>
    </message>
    <message>
        <source>One to one</source>
        <translation>一对一</translation>
    </message>
    <message>
        <source>One to many</source>
        <translation>一对多</translation>
    </message>
    <message>
        <source>Many to one</source>
        <translation>多对一</translation>
    </message>
    <message>
        <source>In every table that has the column</source>
        <translation>应用于所有含此列的表</translation>
    </message>
</context>
<context>
    <name>MatchPanel</name>
    <message>
        <source>Keys that are in every table</source>
        <translation>每张表都有的键</translation>
    </message>
    <message>
        <source>Only rows that match (inner join)</source>
        <translation>仅匹配的行（内连接）</translation>
    </message>
    <message>
        <source>Keys that are in %1</source>
        <translation>%1 中的键</translation>
    </message>
    <message>
        <source>All rows of %1 (left join)</source>
        <translation>%1 的所有行（左连接）</translation>
    </message>
    <message>
        <source>All rows of %1 (right join)</source>
        <translation>%1 的所有行（右连接）</translation>
    </message>
    <message>
        <source>Keys that are in any table</source>
        <translation>任一表中的键</translation>
    </message>
    <message>
        <source>All rows of every table (full join)</source>
        <translation>所有表的所有行（全连接）</translation>
    </message>
    <message>
        <source>Rows of %1 with a match (semi join)</source>
        <translation>%1 中有匹配的行（半连接）</translation>
    </message>
    <message>
        <source>Rows of %1 with no match (anti join)</source>
        <translation>%1 中无匹配的行（反连接）</translation>
    </message>
    <message>
        <source>Every combination (cross join)</source>
        <translation>所有组合（交叉连接）</translation>
    </message>
    <message>
        <source>Rows that differ (compare versions)</source>
        <translation>有差异的行（比较版本）</translation>
    </message>
    <message>
        <source>Rows to keep</source>
        <translation>要保留的行</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>1 column</source>
        <translation>1 列</translation>
    </message>
    <message>
        <source>%1 columns</source>
        <translation>%1 列</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>Matched</source>
        <translation>已匹配</translation>
    </message>
    <message>
        <source>Used</source>
        <translation>已使用</translation>
    </message>
    <message>
        <source>Unmatched</source>
        <translation>未匹配</translation>
    </message>
    <message>
        <source>Filtered</source>
        <translation>已筛除</translation>
    </message>
    <message>
        <source>Skipped lines</source>
        <translation>跳过的行</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>已拒收</translation>
    </message>
</context>
<context>
    <name>OperationSelector</name>
    <message>
        <source>What to do</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Put rows that have the same key side by side</source>
        <translation>把键相同的行并排放在一起</translation>
    </message>
    <message>
        <source>Totals</source>
        <translation>汇总</translation>
    </message>
    <message>
        <source>One row per key, with sums, counts and more</source>
        <translation>每个键一行，可求和、计数等</translation>
    </message>
    <message>
        <source>Stack</source>
        <translation>堆叠</translation>
    </message>
    <message>
        <source>Put the rows of all tables under each other</source>
        <translation>把所有表的行上下拼接</translation>
    </message>
</context>
<context>
    <name>StartPage</name>
    <message>
        <source>Choose files…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Choose a folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Paste cells</source>
        <translation>粘贴单元格</translation>
    </message>
    <message>
        <source>Drop two files here to join them</source>
        <translation>把两个文件拖到这里即可连接</translation>
    </message>
    <message>
        <source>CSV, TSV, text, Excel or Parquet, of any size</source>
        <translation>支持任意大小的 CSV、TSV、文本、Excel 和 Parquet 文件</translation>
    </message>
    <message>
        <source>Or try a sample</source>
        <translation>或者试试示例</translation>
    </message>
    <message>
        <source>Recent jobs</source>
        <translation>最近的任务</translation>
    </message>
    <message>
        <source>Open a job…</source>
        <translation>打开任务…</translation>
    </message>
</context>
<context>
    <name>StatusBar</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>%1: %2…</source>
        <translation>%1：%2…</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 毫秒</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1/s</source>
        <translation>%1/秒</translation>
    </message>
    <message>
        <source>%1 spilled to disk</source>
        <translation>%1 暂存到磁盘</translation>
    </message>
</context>
<context>
    <name>TableList</name>
    <message>
        <source>Tables</source>
        <translation>数据表</translation>
    </message>
    <message>
        <source>%1 more tables are not listed.</source>
        <translation>另有 %1 张表未列出。</translation>
    </message>
    <message>
        <source>Preview %1</source>
        <translation>预览 %1</translation>
    </message>
    <message>
        <source>Move %1 up</source>
        <translation>上移 %1</translation>
    </message>
    <message>
        <source>Remove %1</source>
        <translation>移除 %1</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Cannot be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>more than %1</source>
        <translation>超过 %1</translation>
    </message>
    <message>
        <source>about %1</source>
        <translation>约 %1</translation>
    </message>
</context>
<context>
    <name>VennDiagram</name>
    <message>
        <source>Diagram of the rows to keep</source>
        <translation>保留哪些行的示意图</translation>
    </message>
    <message>
        <source>Rows that have a partner</source>
        <translation>有匹配的行</translation>
    </message>
    <message>
        <source>Rows of the other tables that have no partner</source>
        <translation>其他表中没有匹配的行</translation>
    </message>
    <message>
        <source>Rows of %1 that have no partner</source>
        <translation>%1 中没有匹配的行</translation>
    </message>
    <message>
        <source>Click to keep only these</source>
        <translation>点击后只保留这些行</translation>
    </message>
    <message>
        <source>Click to leave them out</source>
        <translation>点击后去掉这些行</translation>
    </message>
    <message>
        <source>Click to keep them</source>
        <translation>点击后保留这些行</translation>
    </message>
</context>
<context>
    <name>tenon::gui::Grid</name>
    <message>
        <source>Copying</source>
        <translation>正在复制</translation>
    </message>
    <message>
        <source>Copied %1</source>
        <translation>已复制 %1</translation>
    </message>
</context>
<context>
    <name>tenon::gui::GridPage</name>
    <message>
        <source>Filter rows</source>
        <translation>筛选行</translation>
    </message>
    <message>
        <source>Column to filter by</source>
        <translation>要筛选的列</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Go to row</source>
        <translation>转到行</translation>
    </message>
    <message>
        <source>Reset view</source>
        <translation>重置视图</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy with column names</source>
        <translation>连同列名复制</translation>
    </message>
    <message>
        <source>Sort ascending</source>
        <translation>升序排序</translation>
    </message>
    <message>
        <source>Sort descending</source>
        <translation>降序排序</translation>
    </message>
    <message>
        <source>Filter by this column</source>
        <translation>按此列筛选</translation>
    </message>
    <message>
        <source>Move left</source>
        <translation>左移</translation>
    </message>
    <message>
        <source>Move right</source>
        <translation>右移</translation>
    </message>
    <message>
        <source>Hide column</source>
        <translation>隐藏此列</translation>
    </message>
    <message>
        <source>Show all columns</source>
        <translation>显示所有列</translation>
    </message>
    <message>
        <source>in any column</source>
        <translation>在任意列中</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Listing rows</source>
        <translation>正在列出行</translation>
    </message>
    <message>
        <source>Sorting</source>
        <translation>正在排序</translation>
    </message>
    <message>
        <source>Filtering</source>
        <translation>正在筛选</translation>
    </message>
    <message>
        <source>No rows</source>
        <translation>没有行</translation>
    </message>
    <message>
        <source>No row contains that text</source>
        <translation>没有包含该文本的行</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>共 %2，显示 %1 行</translation>
    </message>
    <message>
        <source>Select a row to see where it came from</source>
        <translation>选择一行即可查看其来源</translation>
    </message>
    <message>
        <source>Row %1</source>
        <translation>第 %1 行</translation>
    </message>
    <message>
        <source>%1, line %2</source>
        <translation>%1 第 %2 行</translation>
    </message>
    <message>
        <source>Searching</source>
        <translation>正在查找</translation>
    </message>
    <message>
        <source>No cell contains “%1”</source>
        <translation>没有单元格包含“%1”</translation>
    </message>
    <message>
        <source>Give a row from 1 to %1</source>
        <translation>请输入 1 到 %1 之间的行号</translation>
    </message>
</context>
<context>
    <name>tenon::gui::Session</name>
    <message>
        <source>a pipe can be read only once; save it as a file first</source>
        <translation>管道只能读取一次；请先保存为文件</translation>
    </message>
    <message>
        <source>Looking for keys</source>
        <translation>正在寻找键</translation>
    </message>
    <message>
        <source>Working, and then exporting</source>
        <translation>正在处理，随后导出</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>正在处理</translation>
    </message>
</context>
<context>
    <name>tenon::gui::Tabs</name>
    <message>
        <source>Rows to show</source>
        <translation>要显示的行</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>There is no result yet</source>
        <translation>还没有结果</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>数据表</translation>
    </message>
    <message>
        <source>Unmatched in %1 (%2)</source>
        <translation>%1 未匹配（%2）</translation>
    </message>
    <message>
        <source>Rejected (%1)</source>
        <translation>已拒收（%1）</translation>
    </message>
</context>
<context>
    <name>tenon::gui::ViewportModel</name>
    <message>
        <source>No partner</source>
        <translation>没有匹配</translation>
    </message>
</context>
<context>
    <name>tenon::gui::Window</name>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;New job</source>
        <translation>新建任务(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Add files…</source>
        <translation>添加文件(&amp;A)…</translation>
    </message>
    <message>
        <source>Add a &amp;folder…</source>
        <translation>添加文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>&amp;Open job…</source>
        <translation>打开任务(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Save job</source>
        <translation>保存任务(&amp;S)</translation>
    </message>
    <message>
        <source>Save &amp;job as…</source>
        <translation>任务另存为(&amp;J)…</translation>
    </message>
    <message>
        <source>&amp;Export…</source>
        <translation>导出(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Copy as command</source>
        <translation>复制为命令(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>Copy with column &amp;names</source>
        <translation>连同列名复制(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Paste as a table</source>
        <translation>粘贴为表(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Find</source>
        <translation>查找(&amp;F)</translation>
    </message>
    <message>
        <source>Find ne&amp;xt</source>
        <translation>查找下一个(&amp;X)</translation>
    </message>
    <message>
        <source>Fi&amp;lter rows</source>
        <translation>筛选行(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Go to row</source>
        <translation>转到行(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Next tab</source>
        <translation>下一个标签页(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Previous tab</source>
        <translation>上一个标签页(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Reload files</source>
        <translation>重新加载文件(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Stop</source>
        <translation>停止(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Appearance</source>
        <translation>外观(&amp;A)</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>&amp;Language</source>
        <translation>语言(&amp;L)</translation>
    </message>
    <message>
        <source>The language will change at the next start</source>
        <translation>语言将在下次启动时更改</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Open a &amp;sample</source>
        <translation>打开示例(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;About Tenon</source>
        <translation>关于 Tenon(&amp;A)</translation>
    </message>
    <message>
        <source>Tenon %1 joins, totals and stacks tables of any size.</source>
        <translation>Tenon %1：连接、汇总和堆叠任意大小的表格。</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Copied the command. It gives the whole result, without this tab&apos;s filter, sort and columns</source>
        <translation>已复制命令。它生成完整结果，不含此标签页的筛选、排序和列设置</translation>
    </message>
    <message>
        <source>Copied the command</source>
        <translation>已复制命令</translation>
    </message>
    <message>
        <source>Untitled job</source>
        <translation>未命名任务</translation>
    </message>
    <message>
        <source>An export is still running. Stop it?</source>
        <translation>导出尚未完成。要停止吗？</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
</context>
</TS>
