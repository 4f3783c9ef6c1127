program-notebook-guide = 状態: **{ $status }**。次のファイルをこのノートブックの隣の `data` フォルダーに置き、すべてのセルを実行してください: { $files }
program-too-large = pandas が自分では読めないデータを { $megabytes } MB 以上、プログラムに含めることになります。
program-table-too-large = 表「{ $table }」は素の pandas には大きすぎます。
program-table-unreadable = 素の pandas では、表「{ $table }」を dsstar が読んだとおりに再現できません。
program-instead = { $way ->
       *[cli] `dsstar describe --export` で整えた表を書き出せます。スクリプトは `dsstar replay` で実行できます。
        [http] 実行を分析として保存し、それを再実行してください。
        [page] 回答を分析として保存すると、再実行できます。
    }
