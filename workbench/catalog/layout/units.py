"""Knows a row of units under a header."""

import re

from workbench.catalog.layout.names import UNIT_LABEL
from workbench.catalog.layout.sheet import Row, Shape, kind, text
from workbench.catalog.values.numerals import CURRENCY, MEASURE

UNIT = re.compile(
    r"[(\[（〔].*[)\]）〕]|in .+|.*=\s*100|[%％‰#-]"
    r"|[A-Za-zµμ°%$€£][\w°^²³]{0,4}([/·* ][\w^²³-]{1,5}){1,2}(?<=[\d²³])"
    r"|[\w°$€£]{1,5}/[\w^²³]{1,5}|[gtmlLshWVAKNJ]|Pa|deg ?[CF]?|rad|rpm|bar|℃|㎡|k?m[²³]|組合|[百千万億兆]+[円人tトン]*"
    r"|(1[ .,]?000|Mrd\.?|Mio\.?|Mill\.|Tsd\.?) ?\w*"
    rf"|({CURRENCY}) ?(m|bn|k|'?000s?|million|billion|thousand)?|{MEASURE}"
    r"|(?i:anzahl|prozent|per ?cent|number|count|thousands?|millions?|billions?|tonnes|euros?|dollars?|yen|persons)"
)


def is_unit_row(row: Row, shape: Shape) -> bool:
    if UNIT_LABEL.fullmatch(text(row[shape.left]).strip("():：（）")) and shape.fit(row)[1]:
        return True
    if shape.values and all(re.fullmatch(r"\[.*\]|\(.*\)|", text(cell)) for cell in row) and row[shape.left] != "":
        return True
    if shape.values and row[shape.left] == "" and all(text(cell) in ("", "-") for cell in row):
        return all(other[shape.left] != "" for other in shape.sample)  # each column is marked as having no unit
    columns = [column for column in shape.values if kind(row[column]) == "text" or text(row[column]) == "%"]
    units = sum(bool(UNIT.fullmatch(text(row[column]))) for column in columns)
    # Under a label, one letter may be a grade, and a word in brackets a remark.
    labelled = row[shape.left] != "" and shape.kinds[shape.left] == "text" and not UNIT.fullmatch(text(row[shape.left]))
    return 2 * units >= len(columns) > 0 and (units > 1 or not labelled)
