stage-stages = 進行状況
stage-read = 読み込み
stage-plan = 計画
stage-code = 作成と実行
stage-verify = 検証
stage-compare = 照合
stage-answer = 回答
stage-split = 分解
stage-analyse = 分析
stage-write = 執筆
stage-claims = 記述の検証
stage-seal = テスト行の確保
stage-features = 特徴量
stage-search = 候補の比較
stage-test = テストと再学習
stage-branches = { $kind ->
    [report] 分析済みの質問: { $total } 件中 { $done } 件
   *[other] 実行済みの独立したスクリプト: { $total } 本中 { $done } 本
}
stage-dropped = 取り消し
stage-looked = データを確認:
stage-seconds = { $seconds } 秒
stage-cancel = 中止
stage-queued = 順番、またはモデルの読み込みを待っています。
stage-running = ページを離れても実行は続きます。
stage-offline = 接続が切れました。再接続しています…
