comparison-values = 1 つ目は { $first }、2 つ目は { $second } です。
comparison-only = { $side ->
       *[first] 1 つ目
        [second] 2 つ目
    }だけにあるもの（{ $count } 件）: { $items }。
comparison-other-order = 同じ項目を別の順に並べています。
comparison-other-outputs = 図やファイルが異なるか、片方だけが回答しています。
