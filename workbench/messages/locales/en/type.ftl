type-text-summed = The column { $column } holds numbers as text, and was summed, which joins the texts together. Take off any unit and convert it to numbers first.
type-text-ordered = The column { $column } holds numbers as text, and was ordered as text, where '9' comes after '10'. Take off any unit and convert it to numbers first.
type-booleans-added = Adding two columns of True and False gave `or`, not a count. Use .astype(int) on each.
type-whole-lists = Each cell is a list, and whole lists were counted in place of the items of { $column }. Count the items of df[{ $column }].str.strip('[]').str.split(',').explode().str.strip(' "\'').loc[lambda item: item != '']
type-numbers-lost = pd.to_numeric turned { $count } cells of { $column } that hold a number into NaN, such as { $example }. Take the number out first: .str.replace(',', '').str.extract(r'(-?[\d.]+)')[0].astype(float)
type-times-ordered = The column { $column } holds months or times as text, and was ordered as text, where April comes before January. Convert it with pd.to_datetime first.
