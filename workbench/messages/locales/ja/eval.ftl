eval-figure-tasks = タスク数
eval-figure-accuracy = { $suite ->
    [programs] 成功率 SR（95% 区間）
   *[questions] 正答率（95% 区間）
}
eval-figure-verified-share = 検証済み
eval-figure-wrong-among-verified = 検証済みのうちの誤答
eval-figure-verified-among-right = 正答のうちの検証済み
eval-figure-silently-wrong = 警告も正しい別解もない誤答
eval-figure-assumption-share = 前提つきの回答
eval-figure-waits-to-answer = 回答までの待ち回数
eval-figure-waits-to-verdict = 判定までの待ち回数
eval-figure-valid-execution-rate = { $suite ->
    [programs] 実行成功率 VER
   *[questions] 実行成功率
}
eval-figure-calls-per-task = タスクあたりの呼び出し
eval-figure-tokens-per-task = タスクあたりのトークン
eval-figure-tokens-per-right-answer = 正答あたりのトークン
eval-figure-median-seconds = 秒数の中央値
eval-figure-seconds-per-right-answer = 正答あたりの秒数
eval-figure-cost = 費用
eval-figure-not-scored = 採点対象外
eval-figure-codebert-score = CodeBERTScore
eval-figure-model-labelled-rubric = ルーブリック（モデルによる採点）
eval-figure-model-labelled-stages = ルーブリック: { $stage }
eval-figure-failures = 失敗した段階: { $stage }
eval-interval = { $figure }（{ $low }〜{ $high }）
eval-title = { $suite } の評価
eval-differences = 環境と設定の違い
eval-no-difference = なし
eval-before = 変更前
eval-after = 変更後
eval-gained-and-lost = 正答になったもの { $gained } 件、誤答になったもの { $lost } 件（p = { $p }）
eval-right = 正答
eval-wrong = 誤答
eval-wrong-in = 誤答（{ $stage }）
eval-not-scored = 採点対象外
eval-task-done = { $id }: { $verdict }、{ $status }、{ $seconds } 秒
eval-suite-or-compare = 実行する SUITE か、--compare BEFORE AFTER のどちらか一方を指定してください。
eval-not-positive = --jobs、--sample、--seconds、--best-of には 0 より大きい値を指定してください。
eval-unfit-option = --{ $option } は{ $suite ->
   *[questions] 質問
    [programs] プログラム（ScienceAgentBench 形式）
}のスイート用です。外してください。
eval-no-task-on-files = { $suite } に { $files } を使うタスクはありません。--files はスイートと同じ表記で指定してください。
eval-programs-not-a-folder = { $path } はフォルダーではありません。--programs には、タスクごとのプログラムが入ったフォルダーを指定してください。
eval-not-results = { $path } は `dsstar eval` の結果ファイルではありません。別のファイルを指定してください。
eval-other-setup = { $path } には、スイート、モデル、または設定が異なる評価が入っています。別の --out を指定してください。
eval-nothing-in-common = 2 つの結果ファイルに共通のタスクがありません。同じスイートの結果どうしを比べてください。
eval-no-scorer = { $path } には is_right(task, value) を定義してください。
eval-bad-line = { $path } の { $line } 行目はタスクとして読めません。{ $problem }
eval-no-task = { $path } にタスクがありません。スイートには、1 行に 1 つの JSON オブジェクトを書きます。
eval-same-id = { $path } に id が { $id } のタスクが { $count } 件あります。それぞれ別の id にしてください。
eval-one-table = { $path } には CSV か Parquet のタスク表が 1 つだけ必要ですが、{ $count } 個あります。表のファイルを直接指定してください。
eval-no-datasets = { $path } の隣に benchmark/datasets がありません。ベンチマークのアーカイブをそこに展開してください。
eval-bad-row = { $path } の { $row } 行目はタスクとして読めません。{ $problem }
eval-bad-tree = { $path } の { $row } 行目: dataset_folder_tree は benchmark/datasets 内のフォルダーで始めてください。
eval-no-scoring-script = benchmark/eval_programs に { $name } がありません。アーカイブ全体を展開してください。
eval-no-row = { $path } にタスクがないか、同じ instance_id のタスクが複数あります。
eval-bad-table = { $path } をタスク表として読めません（{ $problem }）。UTF-8 の CSV で保存してください。
eval-bad-rubric = { $path } はルーブリックではありません。段階ごとに、description と points を持つ項目を並べてください。
eval-no-codebert = CodeBERTScore には追加パッケージ `codebert` が必要です。"dsstar[codebert]" をインストールしてください。
eval-bad-encoder = エンコーダー { $name } を読み込めません（{ $problem }）。名前を確認してください。
eval-not-written = プログラムが { $name } を書き出しませんでした。
eval-no-judge = 採点対象外: 図の採点には画像を扱えるモデルが必要です。DSSTAR_JUDGE_MODEL を設定してください。
eval-no-score = 採点対象外: 採点モデルが点数を返しませんでした。
eval-scoring-failed = 採点スクリプトが失敗しました。{ $problem }
eval-no-program = { $name } がありません。
eval-scores = スコア
eval-measure = 指標
eval-tasks = タスク
eval-changed-tasks = 結果が変わったタスク（変更後）
eval-expected = 正解
eval-given = 回答
eval-environment = 環境
eval-setup = 設定
eval-no-database = このスイートはデータベース { $name } を使います。DSSTAR_DATABASES で指定するか、ダンプを { $path } に置いてください。
eval-bad-dump = { $path } を読み込めませんでした: { $cause }。通常の所有者が実行できる、INSERT 形式の SQL にしてください。
eval-no-postgres = スイートのダンプ用の PostgreSQL を起動できませんでした（{ $cause }）。PostgreSQL サーバーをインストールするか、ダンプを読み込んだデータベースを DSSTAR_DATABASES で指定してください。
eval-bad-reference = タスク { $id } の参照クエリが失敗しました: { $cause }
