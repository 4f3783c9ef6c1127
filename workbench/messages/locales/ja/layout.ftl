layout-misnamed = ファイル名にかかわらず、内容は { $kind } のため、その形式として読みました。
layout-unreadable = { $kind } として読めませんでした（{ $cause }）。ファイルが開けることを確かめ、保存し直してください。
layout-rows = { $numbers } 行目
layout-row-count = { $count } 行
layout-details = 表の上にあるファイルの説明を除きました: { $rows }
layout-set-aside = データ行から除いたもの: { $parts }
layout-aside-titles-and-notes = 表題と注記（{ $rows }）
layout-aside-footnotes = 脚注（{ $rows }）
layout-aside-repeated-headers = 繰り返しの見出し（{ $rows }）
layout-aside-headings = 小見出し（{ $rows }）
layout-aside-ruled-lines = 罫線（{ $rows }）
layout-aside-units = 単位（{ $rows }）
layout-aside-totals = 合計（{ $rows }）
layout-aside-memo-rows = 残高や再掲の行（{ $rows }）
layout-aside-notes = 注記（{ $rows }）
layout-aside-continuations = 上の行につないだ続きの行（{ $rows }）
layout-no-header = 見出し行がないため、列に番号を付けました。
layout-header-joined = 複数の行をつないで列名にしました: { $rows }
layout-names-made-unique = 重複する列名に番号を付けました: { $names }
layout-merged-repeated = 結合セルの値を、その範囲の各行に入れました。
layout-empty-rows = 表の途中の空行を { $count } 行除きました。
layout-no-rows = 見出しだけで、データ行がありません。
layout-filled-down = 一度だけ書かれた項目名や「〃」を、下の行に補った列: { $columns }
layout-parents = 各行が属する区分を { $columns } に入れました。
layout-recipe-unused = レシピにある次の行や列は、この表にありません: { $names }。ラベルには 1 つのセルの全体を書きます。

## Doubts

layout-settle = { $way ->
   *[cli] レシピ（`dsstar describe --show-recipe` で出力し、--recipe FILE で指定）で
    [http] `recipe` フィールドで
    [page] データセットのレシピで
}
layout-totals-kept = { $rows } などの行は合計かもしれませんが、残しました。集計が二重になるおそれがあります。{ layout-settle }、役割を "total" か "data" に指定してください。
layout-summaries-kept = { $rows } などの行は平均や目標などのまとめの行かもしれませんが、残しました。{ layout-settle }、役割を "memo" か "data" に指定してください。
layout-total-records = { $rows } などのレコードは他のレコードの合計のため、すべてを足すと二重になります。データから除くか、集計に含めてよい場合は{ layout-settle }役割を "data" に指定してください。
layout-totals-disagree = { $columns } で、残した行の和が { $rows } と一致しません。行の欠落や二重計上のおそれがあります。{ layout-settle }、行の役割を直すか "totals_differ" を指定してください。
layout-broken-down-twice = { $rows } の内訳が複数あるため、全行を足すと二重になります。{ layout-settle }、一つ以外の内訳の役割を "memo" に指定してください。
layout-blank-labels = { $columns } の空欄は上の行と同じ意味かもしれませんが、空欄のままにしました。{ layout-settle } "fill_down" を指定してください。
layout-header-unsure = 見出し（{ $rows }）は、名前のある列が少ないか数値を含むため、誤りかもしれません。{ layout-settle } "header_rows" を指定してください。
layout-header-among-rows = { $rows } などの行は見出しのようですが、データとして残しました。{ layout-settle }、"header_rows" か行の役割を指定してください。
layout-several-tables = 表題（{ $rows }）の下で見出しが繰り返されており、複数の表を一つとして読んだかもしれません。{ layout-settle }、表題の役割を "heading" か "note" に指定してください。
layout-figures-set-aside = 表と同じような数値のある行を、表題や脚注として除きました: { $rows }。{ layout-settle }、"first_row" か行の役割を指定してください。
layout-recipe-misfits = レシピの "header_rows" がこのファイルに合わないようです。見出しは { $rows } にあると思われます。直すか、削除してください。
layout-more-cells = セルが多く、値がずれているおそれのある行: { $rows }
layout-fewer-cells = セルが少なく、末尾を欠損とした行: { $rows }
layout-stray-quote = 対にならない引用符を文字として読みました。セルを確かめてください: { $rows }
layout-too-long-to-search = 途中に合計行があるかもしれませんが、{ $most } 行を超えるため調べられません。ファイルを分割するか、合計行を削除してください。
