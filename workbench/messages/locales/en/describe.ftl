describe-file = { $name } ({ $kind }, { $size } bytes)
describe-error = Error: { $text }
describe-doubt = Doubt: { $text }
describe-note = Note: { $text }
describe-text = Text: { $text }
describe-table = Table { $name }: { $rows } rows, { $columns } columns
describe-set-aside = Set aside: { $text }
describe-exported = Exported to { $path }
