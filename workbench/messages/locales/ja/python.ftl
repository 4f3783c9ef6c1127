python-question-first = 最初の引数は質問の文字列です。例: dsstar.ask("何行ありますか？", data)
python-unknown-option = `{ $name }` というオプションはありません。指定できるのは { $known } です。
python-wrong-option = オプションに誤りがあります。{ $problems }
python-not-positive = `{ $name }` には 0 より大きい値を指定してください。制限しないときは省略します。
python-no-data = データが指定されていません。パス、アドレス、DataFrame のいずれかを渡してください。
python-no-file = { $path } が見つかりません。パスを確かめてください。
python-unreadable = { $path } を読み込めません（{ $cause }）。パスを確かめてください。
python-not-text = { $path } は UTF-8 のテキストではありません。UTF-8 で保存し直してください。
python-empty-folder = { $path } に送信できるファイルがありません。パスを確かめてください。
python-not-data = { $kind } はデータとして扱えません。パス、アドレス、pandas・Polars・Arrow のフレーム、またはそれらのリストか辞書を渡してください。ほかの多くは `pandas.DataFrame(…)` でフレームにできます。
python-no-columns = フレーム { $name } に列がありません。
python-odd-frame = フレーム { $name } を保存できません（{ $cause }）。その列を数値、日付、文字列のいずれかに変換してください。
python-not-sent = 隠しファイルと、フォルダーの外を指すリンクは送信していません（{ $count } 件）: { $names }
python-dataset-without-server = `dataset` と `version` はサーバー上のデータを指定するものです。dsstar.Client(url, key) を使うか、データそのものを渡してください。
python-parent-without-server = 実行を ID で指定できるのはサーバーだけです。`parent` には結果そのものを渡してください。
python-address-to-server = サーバーにアドレスは渡せません。データベースは DSSTAR_DATABASES に、バケットは DSSTAR_DATA_FOLDERS に運用者が登録します。{ $way ->
    [cli] それらには HTTP で質問するか、--server を外してください。
   *[http] その名前を `dataset` に指定してください。
}
python-model-folder-to-server = サーバーで予測に使えるのは、そのサーバーで作ったモデルだけです。`train` の結果かその ID を渡してください。
python-needs-linux = エンジンのサンドボックスには Linux（WSL 2 や Docker も可）が必要です。サーバーがあれば { $way ->
    [cli] `dsstar ask … --server URL` を使えます（知識はプレーンテキストで渡します）。
   *[http] dsstar.Client(url, key) を使えます。
}
python-needs-framework = Microsoft Agent Framework が必要です。pip install agent-framework-core を実行してください。
python-engine-ended = エンジンのプロセスが終了しました（終了コード { $status }）。メモリー不足の可能性があります。もう一度実行すると起動し直します。
python-engine-broke = エンジンの内部でエラーが起きました。次の内容をご報告ください: { $error }
    { $where }
python-file-gone = { $name } はキャッシュに残っていません。もう一度質問してください。
python-table-gone = 表 { $name } がデータからなくなっています。もう一度質問してください。
python-nothing-to-save = 分析やプログラムとして保存できるのは、質問への回答だけです。
python-would-replace = { $path } は入力、フォルダー、または別の種類のファイルのため、上書きできません。別の場所を指定してください。
python-not-one-table = { $count ->
    [0] 結果は表ではありません。`value` を参照してください。
   *[other] 結果には表が { $count } 個あります。`frames` から名前で選んでください: { $names }
}
python-no-artifact = この実行は { $name } というファイルを作っていません。作ったファイル: { $names }
python-unknown-run = その ID の回答は最近のものにありません。質問を省略せずに書いてください。
python-starting = データを読み込んでいます
python-writing = { $node }: { $role } が作成中
python-early-answer = 現時点の回答（検証中）: { $answer }
python-status = { $status ->
    [verified] 検証済み
    [unverified] 未検証
    [cancelled] 中止
   *[failed] 失敗
}
python-heading-reasons = 検証済みにならなかった理由
python-heading-assumptions = 前提
python-heading-notes = データについての注記
python-heading-script = スクリプト
python-heading-path = 実行パス
python-otherwise = { $text }（別の解釈では { $otherwise }）
python-first-rows = 全 { $total } 行のうち先頭の { $shown } 行です。
python-server-option = { $way ->
    [cli] --server の値
   *[http] サーバーのアドレス
}
python-server-not-an-address = { python-server-option }が Web アドレスではありません。https://dsstar.example.com のように書いてください。
python-server-odd-key = キーに、空白かキーに使われない文字があります。コピーし直すか、DSSTAR_API_KEY を確かめてください。
python-server-unreachable = { $url } に接続できません（{ $error }）。{ python-server-option }とネットワークを確かめてください。
python-server-ends-events = サーバーが実行 { $run } のイベント配信を繰り返し切断しています。
python-server-odd-file = サーバーが実行のフォルダーの外にあるファイルを指定しました。{ python-server-option }を確かめてください。
python-server-changed-file = { $name } がサーバーからの転送中に変化しました。もう一度質問してください。
python-server-lost = { $url } との接続が切れました（{ $error }）。サーバーを確かめて、もう一度試してください。
python-server-foreign = サーバーの応答（HTTP { $status }）は dsstar のものではありません。{ python-server-option }を確かめてください。
python-server-refused-key = サーバーがキーを拒否しました。{ $way ->
    [cli] DSSTAR_API_KEY
   *[http] `key` または DSSTAR_API_KEY
} には、名前を付けずにシークレットだけを指定してください。
python-server-not-a-run = サーバーの応答は、このバージョンの dsstar の実行ではありません。{ python-server-option }を確かめてください。
python-spent-stream = ストリーム { $name } に行がありません。すでに読み終えている可能性があります。`read_all()` で得た表を渡してください。
python-copied-result = この結果は pickle またはコピーされたもので、元のデータを持っていません。続けて質問するには、データと一緒に `parent` に渡してください。保存には元の結果を使ってください。
python-name-as-text = `{ $name }` には文字列の内容を指定しますが、{ $path } はファイル名です。そのファイルの内容を使うには、pathlib.Path で渡してください。
python-definitions-to-server = サーバーに定義ファイルは渡せません。サーバー上のデータセットに定義を追加し、それを `dataset` に指定してください。
python-replay-not-kept = サーバーは再実行の結果を保存しないため、続けて質問できません。質問全体を指定し直してください。
