## A training's options

modeling-no-goal = 何を予測するかを指定してください。{ $way ->
   *[cli] --target で列を指定するか、--goal で目的を書きます。
    [http] `target` に列を指定するか、`goal` に目的を書きます。
    [page] 列を選ぶか、目的を入力します。
}
modeling-budget = 学習の秒数は 0 より大きく、{ $most } 秒以下にしてください。
modeling-share-or-seed = テスト用の割合は 0.05〜0.5、シードは 0〜10 億にしてください。
modeling-two-splits = 無作為の分割では、時間やグループの列は指定できません。どちらかを外してください。
modeling-long-goal = 目的が { $most } 文字を超えています。1〜2 文で書いてください。
modeling-give-target = { $way ->
   *[cli] --target で列を指定してください。
    [http] `target` に列を指定してください。
    [page] 予測する列を選んでください。
}
modeling-goal-names-none = 目的の文から列を 1 つに絞れません。{ modeling-give-target }{ $hint }
modeling-goal-not-held = 目的の文が予測したいものにあたる列がありません。{ modeling-give-target }{ $hint }

## Tables and columns

modeling-no-table = 入力に表が見つかりません。どう読み取ったかは{ $way ->
   *[cli]  `dsstar describe` で
    [http] データセットの説明で
    [page] データセットのページで
}確認できます。
modeling-unknown-table = 「{ $name }」という表はありません。{ $hint }
modeling-several-tables = 表が複数あります: { $names }。{ $way ->
   *[cli] --table で 1 つ選んでください。
    [http] `table` で 1 つ指定してください。
    [page] 1 つ選ぶか、表が 1 つだけのファイルを使ってください。
}
modeling-unknown-column = 「{ $name }」という列はありません。{ $hint }
modeling-did-you-mean = { $names } のことでしょうか。
modeling-there-are = あるのは { $names } です。
modeling-many-columns = 表の列が { $most } を超えています。列を減らしてください。
modeling-ambiguous-dates = 「{ $name }」の日付は、月と日の順序が分かりません。{ $way ->
   *[cli] --date-order で指定してください。
    [http] `date_order` で指定してください。
    [page] 日付の順序を選ぶか、年から書いてください。
}
modeling-ambiguous-numbers = 「{ $name }」の数値は、小数点の記号が分かりません。{ $way ->
   *[cli] --decimal で指定してください。
    [http] `decimal` で指定してください。
    [page] 小数点の記号を選ぶか、桁区切りなしで書いてください。
}
modeling-unlike-files = この表のファイル間で列の型が異なります（{ $error }）。型をそろえてください。
modeling-kind-number = 数値
modeling-kind-mixed = 数値
modeling-kind-date = 日付
modeling-stray-text = 「{ $name }」は{ $kind }の列のはずですが、「{ $example }」があります。そのセルを直すか、空にしてください。
modeling-other-kind = 「{ $name }」は、学習時と同じく{ $kind }の列にしてください。
modeling-no-inputs = 予測に使える列が残っていません。{ $why } { $remedy }

## The target and the split

modeling-target-twice = 「{ $name }」は目的変数なので、ほかの用途には使えません。別の列を指定してください。
modeling-target-kind = 「{ $name }」は数値でもクラスでもありません。別の列を目的変数にしてください。
modeling-target-text = 「{ $name }」は文字列なので、数値としては予測できません。別の評価指標を指定してください。
modeling-target-constant = 「{ $name }」は学習用のすべての行で同じ値なので、学習できません。
modeling-unsuited-metric = 評価指標 { $metric } はタスク（{ $task }）に合いません。どちらかの指定を外してください。
modeling-many-classes = 「{ $name }」には { $count } 個のクラスがあり、上限の { $most } を超えています。いくつかをまとめてください。
modeling-few-classes = 「{ $name }」には、{ $least } 行以上あるクラスが 2 つ必要です。行を増やしてください。
modeling-few-rows = 「{ $name }」に値のある行が { $count } 行しかありません。モデルには { $least } 行以上必要です。
modeling-few-keys = 「{ $name }」は値が 4 種類未満で、分割に使えません。別の列を指定してください。
modeling-one-key = ほぼすべての行で「{ $name }」が同じなので、分割に使えません。別の列を指定してください。
modeling-unordered = 「{ $name }」は日付でも数値でもないため、行を並べられません。別の列を指定してください。

## The sandbox

modeling-step-failed = 処理 `{ $step }` に失敗しました。{ $cause } { $way ->
   *[cli] `dsstar doctor` でライブラリを確認できます。
    [http] サーバーの管理者にライブラリの確認を依頼してください。
    [page] サーバーの管理者にライブラリの確認を依頼してください。
}
modeling-step-stopped = { $cause } 行を減らすか、学習の秒数または DSSTAR_TRAINING_MEMORY_MB を増やしてください。

modeling-costs-need-two-classes = コストは 2 クラスの判断に使います。この目的変数は 3 クラス以上か数値です。コストの指定を外してください。
modeling-costs = 見逃しのコストと誤検知のコストの両方を、0 より大きい数で指定してください。しきい値は両者の比で決まります。
