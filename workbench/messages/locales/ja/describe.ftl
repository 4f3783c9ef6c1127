describe-file = { $name }（{ $kind }、{ $size } バイト）
describe-error = エラー: { $text }
describe-doubt = 要確認: { $text }
describe-note = 注記: { $text }
describe-text = 本文: { $text }
describe-table = 表 { $name }: { $rows } 行、{ $columns } 列
describe-set-aside = 除いた行: { $text }
describe-exported = 書き出し先: { $path }
