finding-number = 分析結果 { $number }
finding-numbers = 数値
finding-cut = 先頭と最大・最小の行
finding-cut-from = 全 { $total } 行のうち { $shown } 行です。
finding-whole-run = 実行の記録
