analyzer-accepted = { $table } はレイアウトに疑いがあったため、モデルが作ったレシピを、ファイル自身の行と合計で検証したうえで使いました。
analyzer-rows-by-number = 行番号はファイルごとに変わるため、行はラベルで指定してください。
analyzer-tables-lost = ファイル内の表の数が変わってしまいます。
analyzer-totals-lost = 行を照合するための合計がなくなってしまいます。
analyzer-unchecked-rows = { $count } 行の役割を、ファイルの数値で確かめられません。
analyzer-unasked-fill = { $columns } の空欄が上の行と同じ意味だという根拠が、ファイルにありません。
