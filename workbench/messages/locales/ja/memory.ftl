memory-used-note = メモリ: メモ { $id } を使いました: { $text }
memory-used-script = メモリ: 実行 { $id } の検証済みスクリプトを参考にしました: { $text }
memory-not-kept = メモリ: スクリプトを保存できませんでした（{ $cause }）。
memory-empty-note = メモが空か、正しいテキストではありません。用語やルールを文章で書いてください。
memory-long-note = メモが { $most } 文字を超えています。ファイルの 1 つとして渡してください。
memory-many-notes = このデータセットには既に { $most } 件のメモがあります。先にいくつか削除してください。
