reading-title = 読み込んだ内容
reading-options = 読み込みオプション
reading-automatic = 自動
reading-again = 読み込み直しています…
reading-date-order = 03/04/05 のような日付の順序
reading-order-ymd = 年・月・日
reading-order-dmy = 日・月・年
reading-order-mdy = 月・日・年
reading-decimal = 数値の書き方
reading-encoding = 文字コード
reading-encoding-hint = 例: cp932、utf-8
reading-hide = ホスト型モデルに値を見せない列
reading-recipe = レシピ全体
reading-recipe-hint = 見出し行、各行の役割、列の型です。空にすると自動で判定し直します。
reading-apply = 適用
reading-set = このデータセットの設定:
reading-set-encoding = 文字コード: { $value }
reading-set-dates = 日付: { $value }
reading-set-numbers = 数値: { $value }
reading-set-recipe = 表の読み方を修正済み
reading-reset = 自動に戻す: { $setting }
reading-size = { $count ->
    [unknown] { $columns } 列（行数は未集計）
    [estimated] 約 { $rows } 行 { $columns } 列
   *[exact] { $rows } 行 { $columns } 列
}
reading-context = 表の周りの文（データには含めません）
reading-remarks = 読み込みの注記（{ $count }）
reading-doubts = 要確認: ここを使う回答は検証済みになりません
reading-no-table = 表はありませんが、内容について質問できます。
reading-more-files = さらに表示（全 { $count } ファイル）
reading-type = { $type ->
    [number] 数値
    [text] 文字列
    [date] 日付
    [time] 時刻
    [duration] 時間
    [boolean] 真偽値
    [list] リスト
    [object] オブジェクト
    [binary] バイナリ
   *[empty] 空
}
reading-distinct = { $count } 種類
reading-missing = 欠損 { $count }（{ $share }%）
reading-holds-numbers = 数値と文字が混在
reading-holds-ambiguous-dates = 日と月の順序が不明
reading-holds-ambiguous-numbers = 小数点の記号が不明
reading-in-doubt = 要確認
reading-as-read = 読み込んだ表
reading-in-file = ファイルのセル
reading-header-marked = 色付きは見出し行
reading-row = 行
reading-show-cells = ファイルのセルも表示する
reading-only-start = ファイルが大きいため、先頭部分だけを表示しています。
reading-first-rows = データベース上の表のため、先頭の行だけを表示しています。
