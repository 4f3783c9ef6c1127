data-title = データに質問する
data-lead = コードで計算した回答と、それを信頼できるかどうかの検証結果をお返しします。
data-yours = データセット
data-version = 第 { $version } 版
data-on-server = { $kind ->
    [database] データベース
    [bucket] クラウドストレージ
   *[folder] サーバー上のフォルダー
}
data-shared = { $owner } さんから共有
data-tabs = データセット
data-tab-ask = 質問
data-tab-definitions = 定義とメモ
data-tab-predict = 予測
data-tab-versions = 版の履歴
data-actions = データセットの操作
data-rename = 名前を変更
data-name = 名前
data-save = 保存
data-delete = データセットを削除
data-delete-title = { $name } を削除しますか？
data-delete-text = すべての版、メモ、実行に残るデータの見本を削除します。元には戻せません。
data-delete-results = 回答、レポート、モデル、タイルも削除する
