<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Engine</name>
    <message>
        <source>reading</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>counting</source>
        <translation>计数</translation>
    </message>
    <message>
        <source>writing</source>
        <translation>写出</translation>
    </message>
    <message>
        <source> ({} such rows)</source>
        <translation>（共 {} 行）</translation>
    </message>
    <message>
        <source>{} cannot be used with {}</source>
        <translation>{} 不能与 {} 同时使用</translation>
    </message>
    <message>
        <source>--names gives {} to two inputs</source>
        <translation>两张表使用了同一个名称 {}</translation>
    </message>
    <message>
        <source>--tolerance needs --asof</source>
        <translation>--tolerance需要先设置--asof</translation>
    </message>
    <message>
        <source>--validate needs --on</source>
        <translation>--validate需要先设置--on</translation>
    </message>
    <message>
        <source>{} takes two inputs, not {}</source>
        <translation>{} 只能用于两张表，而不是 {} 张</translation>
    </message>
    <message>
        <source>{} takes a number from 1 to {}</source>
        <translation>{} 应为 1 到 {} 之间的数</translation>
    </message>
    <message>
        <source>--order {} needs --on; --sort orders rows by any column</source>
        <translation>--order（{}）需要键；--sort可以按任意列排序</translation>
    </message>
    <message>
        <source>this is not a Tenon job file</source>
        <translation>这不是 Tenon 任务文件</translation>
    </message>
    <message>
        <source>this job file is not valid JSON: {}</source>
        <translation>此任务文件不是有效的 JSON：{}</translation>
    </message>
    <message>
        <source>this job is in format version {}, from a newer Tenon; this one reads version {}</source>
        <translation>此任务的格式版本为 {}，来自较新的 Tenon；当前程序只能读取版本 {}</translation>
    </message>
    <message>
        <source>cannot read the job file: {}</source>
        <translation>无法读取任务文件：{}</translation>
    </message>
    <message>
        <source>unknown field {}</source>
        <translation>未知字段 {}</translation>
    </message>
    <message>
        <source>--where is ambiguous: both {} and {} have the column {}. Name the input, as in {}, or write {} for every input that has it</source>
        <translation>--where有歧义：{} 和 {} 都有列 {}。请指明输入，如 {}；或写成 {}，用于每个有该列的输入</translation>
    </message>
    <message>
        <source>columns that only this version has are not compared: {}</source>
        <translation>仅此版本有的列不参与比较：{}</translation>
    </message>
    <message>
        <source>several inputs have the column {}; name one, as in {}</source>
        <translation>多个输入都有列 {}；请指明其中一个，如 {}</translation>
    </message>
    <message>
        <source>--ignore-columns needs --diff</source>
        <translation>--ignore-columns需要--diff</translation>
    </message>
    <message>
        <source>there is no column {}; its columns are {}</source>
        <translation>没有名为 {} 的列；现有的列是 {}</translation>
    </message>
    <message>
        <source>--tolerance takes a number that may end in s, m, h or d, not {}</source>
        <translation>--tolerance应为数字，可以以 s、m、h 或 d 结尾，而不是 {}</translation>
    </message>
    <message>
        <source>its first row was taken as a header and is not written; --header yes or --no-header settles it</source>
        <translation>第一行被当作列名，不会写出；可用--header yes或--no-header加以确定</translation>
    </message>
    <message>
        <source>there is no column {}; the result's columns are {}</source>
        <translation>没有名为 {} 的列；结果中的列是 {}</translation>
    </message>
    <message>
        <source>{} cannot be used here: no column of {} is in these rows</source>
        <translation>这里不能使用 {}：这些行中没有 {} 的列</translation>
    </message>
    <message>
        <source>there is no column {}; those of {} are {}</source>
        <translation>没有名为 {} 的列；{} 的列是 {}</translation>
    </message>
    <message>
        <source>--template has a brace that never closes; write it twice for the character itself</source>
        <translation>--template中有未闭合的花括号；要表示花括号本身，请写两次</translation>
    </message>
    <message>
        <source>it lacks these columns, which are left empty in its rows: {}; --fill gives them a value</source>
        <translation>缺少以下列，相应单元格留空：{}；可用--fill填入内容</translation>
    </message>
    <message>
        <source>it shares no column name with {}; if their first rows are data, use --no-header</source>
        <translation>与 {} 没有任何同名的列；如果第一行是数据，请选择--no-header</translation>
    </message>
    <message>
        <source>the file changed while it was being read</source>
        <translation>文件在读取过程中发生了变化</translation>
    </message>
    <message>
        <source>the key {} has {} rows ({}), and {} allows one</source>
        <translation>键 {} 有 {} 行（{}），而 {} 只允许一行</translation>
    </message>
    <message>
        <source>the result would have {} rows, and --fail-above-rows allows {}</source>
        <translation>结果将有 {} 行，而--fail-above-rows只允许 {} 行</translation>
    </message>
    <message>
        <source>the join is many-to-many on {} of its keys; {} multiplies most, {} rows giving {}; --multiple chooses among a key's rows, and --validate refuses them</source>
        <translation>有 {} 个键是多对多匹配；{} 膨胀最多，{} 行产生 {} 行；--multiple可以在同一个键的行中取舍，--validate可以拒绝这种情况</translation>
    </message>
    <message>
        <source>nothing matched: no row found a partner; tenon inspect proposes keys</source>
        <translation>没有任何行匹配；可以试试tenon inspect</translation>
    </message>
    <message>
        <source>a sum in column {} needs more than 76 digits</source>
        <translation>列 {} 的求和超过 76 位</translation>
    </message>
    <message>
        <source>the result has too many rows to count: 2^63 or more</source>
        <translation>结果的行数过多，无法计数：不少于 2^63 行</translation>
    </message>
    <message>
        <source>column {} of result row {} holds a tab, the delimiter or a line end, which --format hadoop cannot write; --format tsv quotes such cells</source>
        <translation>结果第 {1} 行的 {0} 列含有制表符、分隔符或换行，--format hadoop无法写出；--format tsv会给这类单元格加引号</translation>
    </message>
    <message>
        <source>holding {} rows for the next step needs at least {} of temporary space, and {} has {}; --temp-dir names another folder</source>
        <translation>暂存 {} 行至少需要 {} 的临时空间，而 {} 只有 {}；可以更改--temp-dir</translation>
    </message>
    <message>
        <source>{} in column {} is not a number; if it means that there is no value, use --null {}</source>
        <translation>{1} 列中的 {0} 不是数字；如果它表示没有值，请在--null中填入 {2}</translation>
    </message>
    <message>
        <source>{} in column {} is not a number; --invalid skip rejects such rows</source>
        <translation>{1} 列中的 {0} 不是数字；--invalid skip会剔除这类行</translation>
    </message>
    <message>
        <source>{} in column {} is not a date or time such as 2024-03-14 or 2024-03-14T09:30:00Z; --invalid skip rejects such rows</source>
        <translation>{1} 列中的 {0} 不是 2024-03-14 或 2024-03-14T09:30:00Z 这样的日期或时间；--invalid skip会剔除这类行</translation>
    </message>
    <message>
        <source>{} in column {} has more than one reading, and the column's other values do not decide; use {}</source>
        <translation>{1} 列中的 {0} 有不止一种读法，该列的其他值也无法确定；请使用 {2}</translation>
    </message>
    <message>
        <source>{} in column {} contradicts the column's format ({}); {} would read it</source>
        <translation>{1} 列中的 {0} 与该列的格式（{2}）不符；使用 {3} 即可读取</translation>
    </message>
    <message>
        <source>{} in column {} is in another currency than the amounts that it is added to or compared with</source>
        <translation>{1} 列中的 {0} 与和它相加或比较的金额币种不同</translation>
    </message>
    <message>
        <source>{} in column {} has more than 20 digits before its point or 18 after</source>
        <translation>{1} 列中的 {0} 小数点前超过 20 位，或小数点后超过 18 位</translation>
    </message>
    <message>
        <source>{} in column {} has more than 38 digits</source>
        <translation>{1} 列中的 {0} 超过 38 位</translation>
    </message>
    <message>
        <source>--tolerance {} takes the times for seconds, and they do not look it; give it as a plain number in their own unit, or write them in ISO 8601</source>
        <translation>--tolerance {} 把时间当作秒，但这些值不像秒；请按它们自己的单位给出一个数，或把它们写成 ISO 8601 格式</translation>
    </message>
    <message>
        <source>a row of an intermediate result is longer than 1 GiB</source>
        <translation>中间结果的一行超过 1 GiB</translation>
    </message>
    <message>
        <source>{} in column {} needs more than 76 digits</source>
        <translation>{1} 列中的 {0} 超过 76 位</translation>
    </message>
    <message>
        <source>{} in column {} is not a date or time, and its row is rejected</source>
        <translation>{1} 列中的 {0} 不是日期或时间，该行已被剔除</translation>
    </message>
    <message>
        <source>{} in column {} is not a number, and its row is rejected</source>
        <translation>{1} 列中的 {0} 不是数字，该行已被剔除</translation>
    </message>
    <message>
        <source>the key {} in column {} cannot be read as a date, and is compared as text</source>
        <translation>{1} 列中的键 {0} 无法读作日期，已按文本比较</translation>
    </message>
    <message>
        <source>the key {} in column {} cannot be read as a number, and is compared as text</source>
        <translation>{1} 列中的键 {0} 无法读作数字，已按文本比较</translation>
    </message>
    <message>
        <source>the key {} is text, so the rows that have it match each other; if it means that there is no value, use --null {}</source>
        <translation>键 {0} 是文本，含有它的行会互相匹配；如果它表示没有值，请在--null中填入 {1}</translation>
    </message>
    <message>
        <source>the aggregate {} combines amounts in two currencies; group by the currency too</source>
        <translation>汇总 {} 混合了两种币种的金额；请同时按币种分组</translation>
    </message>
    <message>
        <source>some times of the as-of join name a zone and others do not; those without one are taken as UTC</source>
        <translation>按时间匹配的时间中有些带时区，有些不带；不带时区的按 UTC 处理</translation>
    </message>
    <message>
        <source>the inputs write the values of column {} in different formats, so it cannot be sorted or matched as one; name one input's column, as in INPUT.COLUMN</source>
        <translation>各输入中 {} 列的值格式不同，无法作为一列排序或匹配；请用INPUT.COLUMN指定其中一个输入的列</translation>
    </message>
    <message>
        <source>{} in column {} is not a number; {} would read it</source>
        <translation>{1} 列中的 {0} 不是数字；使用 {2} 即可读取</translation>
    </message>
    <message>
        <source>{} in column {} is not a time; if it means that there is no value, use --null {}</source>
        <translation>{1} 列中的 {0} 不是时间；如果它表示没有值，请在--null中填入 {2}</translation>
    </message>
    <message>
        <source>the cell {} has text after its closing quote and is taken as typed; --quote none reads every quote as text</source>
        <translation>单元格 {} 的右引号之后还有文字，已按原样读取；--quote none会把所有引号当作普通文字</translation>
    </message>
    <message>
        <source>a quote inside one cell seems to close in a later one, {}; they are read as separate cells, which --quote none confirms</source>
        <translation>一个单元格中的引号似乎在后面的单元格 {} 中才闭合；它们被读作不同的单元格，可用--quote none确认</translation>
    </message>
    <message>
        <source>the key {} looks like a long number that a spreadsheet has rounded; export its column as text</source>
        <translation>键 {} 像是被电子表格舍入过的长数字；请把该列作为文本重新导出</translation>
    </message>
    <message>
        <source>the row is longer than the limit of {} (64 MiB, or a sixteenth of --memory-limit)</source>
        <translation>此行超过了 {} 的长度上限（64 MiB，或--memory-limit的十六分之一）</translation>
    </message>
    <message>
        <source>the row repeats the header and is rejected</source>
        <translation>此行与表头重复，已拒收</translation>
    </message>
    <message>
        <source>the row has {} cells where the table has {}, and is rejected</source>
        <translation>此行有 {} 个单元格，而表有 {} 列，已拒收</translation>
    </message>
    <message>
        <source>the row has {} cells where the table has {}, and is padded with empty ones; --ragged skip rejects such rows</source>
        <translation>此行有 {} 个单元格，而表有 {} 列，已用空单元格补齐；--ragged skip会拒收这类行</translation>
    </message>
    <message>
        <source>the row has {} cells where the table has {}; --ragged skip rejects such rows, and --rejects lists them</source>
        <translation>此行有 {} 个单元格，而表有 {} 列；--ragged skip会拒收并列出这类行</translation>
    </message>
    <message>
        <source>a quoted cell spans lines that look like rows; if quotes are ordinary text in this file, use --quote none</source>
        <translation>一个带引号的单元格跨越了多行，而这些行看起来像独立的行；如果此文件中的引号只是普通文字，请选择--quote none</translation>
    </message>
    <message>
        <source>this build has no CUDA back end</source>
        <translation>此版本不含 CUDA 后端</translation>
    </message>
    <message>
        <source>the GPU cannot be used: {}; --device cpu gives the same result</source>
        <translation>无法使用 GPU：{}；--device cpu的结果相同</translation>
    </message>
    <message>
        <source>a GPU would be no faster for this job</source>
        <translation>对于此任务，GPU 不会更快</translation>
    </message>
    <message>
        <source>the inputs are large</source>
        <translation>输入较大</translation>
    </message>
    <message>
        <source>out of memory; a lower --memory-limit makes rows spill to disk sooner</source>
        <translation>内存不足；调低--memory-limit可以更早地把行暂存到磁盘</translation>
    </message>
    <message>
        <source>the name {} is ambiguous, as columns {} and {} both have it; give the column's position</source>
        <translation>名称 {} 有歧义，第 {} 列和第 {} 列都叫这个名字；请改用列的位置</translation>
    </message>
    <message>
        <source>there is no sheet {}; the sheets are {}</source>
        <translation>没有工作表 {}；现有的工作表是 {}</translation>
    </message>
    <message>
        <source>only sheet {} is read, not {}; choose another with --sheet</source>
        <translation>读取的是工作表 {}，未读取 {}；可在--sheet中选择</translation>
    </message>
    <message>
        <source>the workbook is protected by a password, or is an old .xls file; save it as .xlsx with no password</source>
        <translation>工作簿有密码保护，或者是旧的 .xls 文件；请另存为不带密码的 .xlsx</translation>
    </message>
    <message>
        <source>invalid workbook: {}</source>
        <translation>工作簿已损坏：{}</translation>
    </message>
    <message>
        <source>a formula was saved without its value, and is read as empty ({} in all); open the workbook in a spreadsheet and save it to compute them</source>
        <translation>有公式未保存计算结果，被读作空值（共 {} 个）；请在电子表格中打开并重新保存</translation>
    </message>
    <message>
        <source>the cells of column {} are wrapped in ', which is read as text; --quote "'" removes it</source>
        <translation>{} 列的单元格两端带有 '，它被当作普通文字；把--quote设为 ' 即可去掉</translation>
    </message>
    <message>
        <source>this looks like a second header row, and is read as data; --where {} leaves it out</source>
        <translation>这像是第二行表头，但被当作数据读取；添加行条件 {} 即可排除</translation>
    </message>
    <message>
        <source>a quote opens here and closes on a later line, with text after it</source>
        <translation>引号从这里开始，在后面的行才闭合，且其后还有文字</translation>
    </message>
    <message>
        <source>a quote opens here and never closes</source>
        <translation>引号从这里开始，但一直没有闭合</translation>
    </message>
    <message>
        <source>a quote opens here and does not close within the row limit (64 MiB, or a sixteenth of --memory-limit)</source>
        <translation>引号从这里开始，在行长上限（64 MiB，或--memory-limit的十六分之一）内没有闭合</translation>
    </message>
    <message>
        <source>; if quotes are ordinary text in this file, use --quote none</source>
        <translation>；如果此文件中的引号只是普通文字，请选择--quote none</translation>
    </message>
    <message>
        <source>a quoted cell spans lines that look like rows</source>
        <translation>一个带引号的单元格跨越了多行，而这些行看起来像独立的行</translation>
    </message>
    <message>
        <source>the cell {} has text after its closing quote and is taken as typed</source>
        <translation>单元格 {} 的右引号之后还有文字，已按原样读取</translation>
    </message>
    <message>
        <source>a quote inside one cell seems to close in a later one, {}; they are read as separate cells, since the --quote character counts only at the start of a cell</source>
        <translation>一个单元格中的引号似乎在后面的单元格 {} 中才闭合；--quote只在单元格开头才起作用，因此它们被读作不同的单元格</translation>
    </message>
    <message>
        <source>a backslash before a quote is read as text, which breaks the row's quoting; --escape '\' reads it as an escape, as Spark writes it</source>
        <translation>引号前的反斜杠被当作普通文字，导致此行的引号错乱；把--escape设为 \ 即可按 Spark 的写法读取</translation>
    </message>
    <message>
        <source>the row has {} cells where the table has {}, and is padded with empty ones</source>
        <translation>此行有 {} 个单元格，而表有 {} 列，已用空单元格补齐</translation>
    </message>
    <message>
        <source>the row has {} cells where the table has {}, and most sampled rows have the wrong width too</source>
        <translation>此行有 {} 个单元格，而表有 {} 列；抽样中的大多数行也是如此</translation>
    </message>
    <message>
        <source>; with {} all sampled rows have the table's width</source>
        <translation>；使用 {} 后，抽样的各行都与表同宽</translation>
    </message>
    <message>
        <source>the cell equals the header of its one-column table, and is read as a row</source>
        <translation>此单元格与这个单列表的表头相同，已当作一行数据读取</translation>
    </message>
    <message>
        <source>{} is skipped as a title, and the table starts at line {}; give --skip {} to confirm</source>
        <translation>{} 被当作标题，表从第 {} 行开始；把--skip设为 {} 即可确认</translation>
    </message>
    <message>
        <source>; --skip 0 skips nothing</source>
        <translation>；把--skip设为 0 则不跳过</translation>
    </message>
    <message>
        <source>lines {} to {} could be titles or a table, as the rows from line {} on are wider; --skip {} reads the table below them</source>
        <translation>第 {} 至 {} 行可能是标题，也可能是一个表，因为从第 {} 行起各行更宽；把--skip设为 {} 即可读取下方的表</translation>
    </message>
    <message>
        <source>the rows have more cells than the header, and the empty extra cells are dropped; give --ragged pad to confirm</source>
        <translation>各行末尾有超出表头的空单元格，已忽略；可用--ragged pad确认</translation>
    </message>
    <message>
        <source>the header has one name fewer than the rows have cells, as R writes it; the first column is named c1</source>
        <translation>表头比各行少一个单元格（R 的写法）；第一列被命名为 c1</translation>
    </message>
    <message>
        <source>this looks like a row of totals, and is read as data; --where {} leaves it out</source>
        <translation>此行像是合计行，但被当作数据读取；添加行条件 {} 即可排除</translation>
    </message>
    <message>
        <source>{} looks like the start of a footer, and is read as data; --skip-footer {} leaves it out</source>
        <translation>从 {} 起像是表尾说明，但被当作数据读取；把--skip-footer设为 {} 即可排除</translation>
    </message>
    <message>
        <source>the row labelled {} holds the total of other rows, and is rejected; --total-rows keep reads it as data</source>
        <translation>标为 {} 的行是其他行的合计，已拒收；--total-rows keep会把它当作数据</translation>
    </message>
    <message>
        <source>the row labelled {} holds the total of other rows, and is read as data because of --total-rows keep</source>
        <translation>标为 {} 的行是其他行的合计，因选择了--total-rows keep而被当作数据读取</translation>
    </message>
    <message>
        <source>the row is labelled as a total but is not the sum of several rows around it, and is read as data; --where {} leaves it out</source>
        <translation>此行标为合计，但不等于相邻多行之和，已当作数据读取；添加行条件 {} 即可排除</translation>
    </message>
    <message>
        <source>{} could be a header or data, and is read as data; choose with --header yes or --no-header</source>
        <translation>{} 可能是表头，也可能是数据，已当作数据读取；可用--header yes或--no-header确定</translation>
    </message>
    <message>
        <source>{} could be a header or data, and is read as a header; choose with --header yes or --no-header</source>
        <translation>{} 可能是表头，也可能是数据，已当作表头读取；可用--header yes或--no-header确定</translation>
    </message>
    <message>
        <source>the file is read as one column; --delimiter '{}' would split each sampled row into {} cells</source>
        <translation>此文件被读作一列；把--delimiter设为 {} 可把抽样的每一行分成 {} 个单元格</translation>
    </message>
    <message>
        <source>the lines hold only words, and are split at spaces into {} columns; --delimiter tab reads each line as one cell, and --delimiter spaces confirms the split</source>
        <translation>各行只有文字，已按空格分成 {} 列；把--delimiter设为制表符可把每行读作一个单元格，设为空格则确认这样拆分</translation>
    </message>
    <message>
        <source>{} is outside the table and is skipped</source>
        <translation>{} 位于表之外，已跳过</translation>
    </message>
    <message>
        <source>the row does not fit the columns of the rule line under the header</source>
        <translation>此行与表头下方分隔线标出的各列对不齐</translation>
    </message>
    <message>
        <source>a cell continues on the next line, which this layout does not support; export the table as CSV</source>
        <translation>有单元格延续到下一行，这种排版无法读取；请把表导出为 CSV</translation>
    </message>
    <message>
        <source>a second table starts here; save each table in a file of its own</source>
        <translation>这里开始了第二个表；请把每个表存为单独的文件</translation>
    </message>
    <message>
        <source>the file is empty after --skip-footer removes {} lines</source>
        <translation>去掉--skip-footer的 {} 行后没有内容</translation>
    </message>
    <message>
        <source>--file-column needs a new name, and the table has a column {} already</source>
        <translation>--file-column需要一个新名称，而表中已有 {} 列</translation>
    </message>
    <message>
        <source>the file's name is not UTF-8, so --file-column cannot write it</source>
        <translation>文件名不是 UTF-8，无法写入--file-column</translation>
    </message>
    <message>
        <source>two delimiters fit equally, {} and {}, and the first is used; choose one with -d (--delimiter)</source>
        <translation>分隔符 {} 和 {} 同样合适，已使用前者；可在--delimiter中确定</translation>
    </message>
    <message>
        <source>this directory is a table in the {} format, which keeps removed and replaced rows in its files; export the table to Parquet or CSV first</source>
        <translation>此目录是 {} 格式的表，其文件中保留着已删除和已替换的行；请先将该表导出为 Parquet 或 CSV</translation>
    </message>
    <message>
        <source>this directory has _temporary and no _SUCCESS, so the job that writes it is still running or has failed; if its files are complete, remove _temporary</source>
        <translation>此目录有 _temporary 而没有 _SUCCESS，写入它的作业仍在运行或已失败；若文件已完整，请删除 _temporary</translation>
    </message>
    <message>
        <source>the file is still being copied, and is skipped ({} in all)</source>
        <translation>该文件仍在复制中，已跳过（共 {} 个）</translation>
    </message>
    <message>
        <source>the file is skipped, as its name starts with _ and lacks the extension of the data files ({} in all)</source>
        <translation>该文件名以 _ 开头且扩展名与数据文件不同，已跳过（共 {} 个）</translation>
    </message>
    <message>
        <source>the file is read although its name starts with _, which Hadoop and Spark would skip ({} in all); a glob such as '[!_]*' leaves it out</source>
        <translation>该文件名以 _ 开头，Hadoop 和 Spark 会跳过它，但这里已读取（共 {} 个）；可用 '[!_]*' 之类的通配符排除</translation>
    </message>
    <message>
        <source>the zip archive is protected by a password; extract it first</source>
        <translation>该 zip 压缩包有密码保护；请先解压</translation>
    </message>
    <message>
        <source>the zip archive uses compression method {}, which Tenon does not read; extract it first</source>
        <translation>该 zip 压缩包使用了 Tenon 不支持的压缩方法 {}；请先解压</translation>
    </message>
    <message>
        <source>the zip archive holds several files ({}), and only an archive of one file is read; extract it first</source>
        <translation>该 zip 压缩包含有多个文件（{}），而只能读取仅含一个文件的压缩包；请先解压</translation>
    </message>
    <message>
        <source>this is an OpenDocument file; save it as .xlsx or CSV</source>
        <translation>这是 OpenDocument 文件；请另存为 .xlsx 或 CSV</translation>
    </message>
    <message>
        <source>this is a tar archive, not a text table; extract it first</source>
        <translation>这是 tar 归档，不是文本表格；请先解包</translation>
    </message>
    <message>
        <source>this is an XML Spreadsheet 2003 file; open it in a spreadsheet and save it as .xlsx or CSV</source>
        <translation>这是 XML 电子表格 2003 文件；请用电子表格软件打开并另存为 .xlsx 或 CSV</translation>
    </message>
    <message>
        <source>this is HTML, not a text table or a workbook; open it in a spreadsheet and save it as .xlsx or CSV</source>
        <translation>这是 HTML，不是文本表格或工作簿；请用电子表格软件打开并另存为 .xlsx 或 CSV</translation>
    </message>
    <message>
        <source>Tenon does not write {} files; end the name in .gz, .zst or .bz2 to compress it</source>
        <translation>Tenon 不能写出 {} 文件；如需压缩，请让文件名以 .gz、.zst 或 .bz2 结尾</translation>
    </message>
    <message>
        <source>invalid JSON: {}</source>
        <translation>JSON 无效：{}</translation>
    </message>
    <message>
        <source>a JSON object is expected here, as each row of the table is one</source>
        <translation>此处应为 JSON 对象，因为表格的每一行都是一个对象</translation>
    </message>
    <message>
        <source>the JSON object that starts here has no closing brace</source>
        <translation>从此处开始的 JSON 对象缺少右花括号</translation>
    </message>
    <message>
        <source>the JSON object that starts here does not end within the row limit of {}</source>
        <translation>从此处开始的 JSON 对象超过了 {} 的行长度上限</translation>
    </message>
    <message>
        <source>the JSON array has no closing bracket, so the file may be truncated</source>
        <translation>JSON 数组缺少右方括号，文件可能被截断</translation>
    </message>
    <message>
        <source>the JSON object has two different values for the field {}</source>
        <translation>JSON 对象的字段 {} 有两个不同的值</translation>
    </message>
    <message>
        <source>the JSON objects have more than 100,000 different fields, or 16 MiB of field names</source>
        <translation>JSON 对象的不同字段超过 100,000 个，或字段名总计超过 16 MiB</translation>
    </message>
    <message>
        <source>there is no column {} on the sheet that was read, but there is on another; give --sheet {}</source>
        <translation>所读取的工作表中没有列 {}，但另一个工作表中有；请在--sheet中选择 {}</translation>
    </message>
    <message>
        <source>column {} has a formula that was saved without its value, so it cannot be aggregated; open the workbook in a spreadsheet and save it</source>
        <translation>列 {} 中有未保存计算结果的公式，无法汇总；请用电子表格软件打开工作簿并保存</translation>
    </message>
    <message>
        <source>column {} has an interval with months, which cannot be converted to a duration</source>
        <translation>列 {} 含有以月计的时间间隔，不是固定时长</translation>
    </message>
    <message>
        <source>the Parquet pages need {} when decompressed, which exceeds the memory limit; raise --memory-limit</source>
        <translation>其数据页解压后需要 {}，超出了内存上限；请调高--memory-limit</translation>
    </message>
    <message>
        <source>column {} is a key, so its merged cells are aggregated once for each of their rows</source>
        <translation>列 {} 是键，因此其合并单元格在所占的每一行中都参与汇总</translation>
    </message>
    <message>
        <source>this is an old .xls workbook; save it as .xlsx or CSV</source>
        <translation>这是旧的 .xls 工作簿；请另存为 .xlsx 或 CSV</translation>
    </message>
    <message>
        <source>this is {} data, not a text table</source>
        <translation>这是 {} 数据，不是文本表格</translation>
    </message>
    <message>
        <source>the text is not UTF-8; if it is UTF-16, --encoding utf-16 reads it</source>
        <translation>文本不是 UTF-8；如果是 UTF-16，请在--encoding中选择</translation>
    </message>
    <message>
        <source>the row is longer than the limit of {}</source>
        <translation>此行超过了 {} 的长度上限</translation>
    </message>
    <message>
        <source>the text is not UTF-8; give its encoding with --encoding, such as gbk or cp1252, or 2:gbk for input 2 alone</source>
        <translation>文本不是 UTF-8；请在--encoding中选择它的编码，如 GB18030</translation>
    </message>
    <message>
        <source>the row has more than 100,000 columns</source>
        <translation>此行超过 100,000 列</translation>
    </message>
    <message>
        <source>--type applies only to a workbook or Parquet output</source>
        <translation>--type 只适用于工作簿或 Parquet 输出</translation>
    </message>
    <message>
        <source>--type names the column {}, but the result has the columns {}</source>
        <translation>--type 指定了列 {}，但结果中的列是 {}</translation>
    </message>
    <message>
        <source>--type cannot write column {} as numbers, because it has the value {}</source>
        <translation>--type 无法把列 {} 写成数字，因为其中有值 {}</translation>
    </message>
    <message>
        <source>--type cannot write column {} as dates, because it has the value {}</source>
        <translation>--type 无法把列 {} 写成日期，因为其中有值 {}</translation>
    </message>
    <message>
        <source>the values of column {} do not decide how to read {}; give --thousands or --decimal-comma</source>
        <translation>根据列 {} 的值无法确定如何读取 {}；请使用 --thousands 或 --decimal-comma</translation>
    </message>
    <message>
        <source>the values of column {} do not decide how to read {}; give --dates</source>
        <translation>根据列 {} 的值无法确定如何读取 {}；请使用 --dates</translation>
    </message>
    <message>
        <source>the numbers in column {} need more than the 76 digits of a Parquet decimal</source>
        <translation>列 {} 中的数字超过了 Parquet 小数类型的 76 位上限</translation>
    </message>
    <message>
        <source>the Parquet type of column {} cannot hold the value {}; --type COLUMN=text writes a column as strings</source>
        <translation>列 {} 的 Parquet 类型无法容纳值 {}；--type COLUMN=text 可将一列写为字符串</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件是空的</translation>
    </message>
    <message>
        <source>the text is not {}; give its encoding with --encoding</source>
        <translation>文本不是 {}；请在--encoding中选择它的编码</translation>
    </message>
    <message>
        <source>the {} data is corrupt</source>
        <translation>{} 数据已损坏</translation>
    </message>
    <message>
        <source>the {} data is truncated</source>
        <translation>{} 数据不完整</translation>
    </message>
    <message>
        <source>cannot write a temporary file in {}: {}; choose another directory with --temp-dir</source>
        <translation>无法在 {} 中写入临时文件：{}；可以更改--temp-dir</translation>
    </message>
    <message>
        <source>no such file or directory</source>
        <translation>没有这个文件或文件夹</translation>
    </message>
    <message>
        <source>cannot read the file: {}</source>
        <translation>无法读取：{}</translation>
    </message>
    <message>
        <source>cannot write the file: {}</source>
        <translation>无法写入：{}</translation>
    </message>
    <message>
        <source>the directory is empty, or has only empty files</source>
        <translation>文件夹是空的：其中没有包含数据的文件</translation>
    </message>
    <message>
        <source>the file is empty after --skip removes {} lines</source>
        <translation>按--skip跳过 {} 行之后就没有内容了</translation>
    </message>
    <message>
        <source>cannot tell whether {} is a header or data; give --no-header, or --header yes</source>
        <translation>无法判断 {} 是列名还是数据；请选择--no-header或--header yes</translation>
    </message>
    <message>
        <source>this file has {} columns, but {} has {}</source>
        <translation>它有 {} 列，而 {} 有 {} 列</translation>
    </message>
    <message>
        <source>this file has the columns {}, but {} has {}</source>
        <translation>它的列是 {}，而 {} 的列是 {}</translation>
    </message>
    <message>
        <source>this file has the columns {}, but {} has {}; if these rows are data, give --no-header</source>
        <translation>它的列是 {}，而 {} 的列是 {}；如果这些行是数据，请选择--no-header</translation>
    </message>
    <message>
        <source>cannot write the file: the directory {} does not exist</source>
        <translation>无法写入：文件夹 {} 不存在</translation>
    </message>
    <message>
        <source>the result needs at least {}, and the disk has space for {}</source>
        <translation>结果至少需要 {}，而磁盘只剩 {}</translation>
    </message>
    <message>
        <source>the directory already exists; part files need a new directory</source>
        <translation>此文件夹已存在；分片文件须写入新的文件夹</translation>
    </message>
    <message>
        <source>the output would overwrite the input {}; choose another path</source>
        <translation>输出文件就是输入 {}，而输入绝不会被改写</translation>
    </message>
    <message>
        <source>the output lies inside the input {}, and would become part of it</source>
        <translation>输出位于输入 {} 之内，会成为输入的一部分</translation>
    </message>
    <message>
        <source>two outputs have the same path; the other is {}</source>
        <translation>有两个输出指向同一个文件；另一个是 {}</translation>
    </message>
    <message>
        <source>a worksheet holds at most 16,384 columns, but the result has {}</source>
        <translation>工作表最多 16,384 列，而结果有 {} 列</translation>
    </message>
    <message>
        <source>a worksheet holds at most 1,048,576 rows, but the result has more; choose another --format</source>
        <translation>工作表最多 1,048,576 行，而结果更多；请选择其他--format</translation>
    </message>
</context>
</TS>
