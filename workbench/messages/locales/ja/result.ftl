result-wants-highest = 質問は大きい方の値を求めていますが、スクリプトは小さい方を取っています。nlargest を使ってください。
result-wants-lowest = 質問は小さい方の値を求めていますが、スクリプトは大きい方を取っています。nsmallest を使ってください。
result-missing = 結果がありません（None または NaN）。`result` を設定し、空の選択や欠損値がないか確かめてください。
result-empty = 結果が空です。各絞り込みを、列に実際にある値と照らし合わせてください。
result-unfinished = 結果が回答ではなく「{ $start }」です。計算を最後まで行い、エラーは捕まえないでください。
result-gaps = 結果の { $labels } が NaN または None です。計算の前に欠損値を処理してください。
result-out-of-range = { $kind ->
        [p] p 値
        [correlation] 相関係数
       *[share] 割合
    }は { $low } から { $high } の間のはずですが、結果は { $value } です。
result-items = { $count } 件
result-wants-yes-or-no = 質問は「はい」か「いいえ」を求めていますが、結果は { $got } です。True か False の 1 つにしてください。
result-wants-number = 質問は 1 つの数を求めていますが、結果は { $got } です。
result-wants-count = 質問は件数を求めていますが、結果は { $got } です。
result-wants-items = 質問は { $count } 件を求めていますが、結果は { $got } です。
result-no-median = 質問は中央値を求めていますが、スクリプトは中央値を計算していません。
result-row-number = 結果が idxmax や idxmin による行番号だけです。その行の求められた値を返してください: df.loc[row, column]。
result-long-field = { $field } は 1 つの値のはずですが、{ $count } 個あります。
result-other-quantity = 質問は「{ $quantity }」についてですが、その名前の列はなく、スクリプトは { $column } を使っています。実際にそれを表す列を使ってください。
