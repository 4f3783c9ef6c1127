"""The readers' usual notes in Japanese. Notes are cached in English, and translated on the way out."""

import functools
import re

# Each `{}` stands for names or cells, which are kept as they are.
SENTENCES = {
    "Read as {} text; --encoding names another.": "文字コード {} として読みました（--encoding で変更できます）。",
    "Set aside from the rows: {}.": "データ行から除いたもの: {}",
    "Set aside above the table, as details of the file: {}.": "表の上にあるファイルの説明を除きました: {}",
    "Column names were joined from {}.": "複数の行をつないで列名にしました: {}",
    "Repeated column names were made unique: {}.": "重複する列名に番号を付けました: {}",
    "No header row was found, so the columns are numbered.": "見出し行がないため、列に番号を付けました。",
    "Empty rows within the table were left out: {}.": "表の途中の空行を {} 行除きました。",
    "Merged cells were repeated in each row that they cover.": "結合セルの値を、その範囲の各行に入れました。",
    "The table has a header but no rows.": "見出しだけで、データ行がありません。",
    "Rows such as {} may be totals but were kept; leave them out of sums if they are.": (
        "{} などの行は合計かもしれませんが、残しました。合計なら集計から除いてください。"
    ),
    "Some rows have more cells than most, so their values may be shifted: row {}.": "セルが多く、値がずれているおそれの"
    "ある行: {}",
    "Some rows have fewer cells than most, and their last are missing: row {}.": "セルが少なく、末尾を欠損とした行: {}",
    "A stray quote was read as ordinary text; check the cells of line {}.": (
        "対にならない引用符を文字として読んだ行: {}"
    ),
    "The sheet {} is hidden in the workbook; it was read like the others.": "非表示のシート {} も読みました。",
    "Empty sheets: {}.": "空のシート: {}",
    "Marks were read as missing values in {}.": "記号を欠損値として読んだ列: {}",
    "Spreadsheet errors were read as missing values in {}.": "表計算のエラーを欠損値として読んだ列: {}",
    "Brackets, ▲ or a trailing minus were read as negative in {}.": "括弧・▲・末尾のマイナスを負の数として読んだ列: {}",
    "Abbreviations such as K, M, 万 and 億 were multiplied out in {}.": "K・M・万・億などを数値に展開した列: {}",
    "Flags beside figures, such as p for provisional, were taken off in {}; the raw file has them.": "速報値の p などの"
    "記号を外した列: {}",
    "Full-width digits were read as numbers in {}.": "全角数字を数値として読んだ列: {}",
    "Japanese era years were converted in {}.": "和暦を西暦に直した列: {}",
    "Two-digit years were read as 1969 to 2068 in {}.": "2 桁の年を 1969〜2068 年として読んだ列: {}",
    "Spaces around text were trimmed, and blank text is missing, in {}.": "前後の空白を除き、空文字を欠損とした列: {}",
    "Codes with leading zeros or a leading + were kept as text in {}.": (
        "先頭に 0 や + のあるコードを文字列のままにした列: {}"
    ),
    "Whole numbers too long to hold exactly were kept as text in {}.": "桁の多い整数を文字列のままにした列: {}",
    "Numbers in more than one unit were kept as text in {}.": "単位が混在するため文字列のままにした列: {}",
    "Kept as text, since not every cell is a number or a date of the same kind: {}.": "数値や日付でないセルがあるため"
    "文字列のままにした列: {}",
    "Ambiguous dates were kept as text, since the order of day, month and year cannot be told: {}."
    " Settle it with {}.": "年月日の順序を決められないため文字列のままにした列: {}。次で指定してください: {}",
    "Ambiguous numbers were kept as text, since the separator may mark thousands or decimals: {}."
    " Settle it with {}.": "桁区切りか小数点かを決められないため文字列のままにした列: {}。次で指定してください: {}",
    "Spreadsheet serial numbers were read as dates in {}.": "表計算のシリアル値を日付として読んだ列: {}",
    "Thousands separators were removed in {}.": "桁区切りを除いた列: {}",
    "A decimal comma was read in {}.": "カンマを小数点として読んだ列: {}",
    "The decimal mark was inferred for {}; --decimal sets it.": (
        "小数点の記号を推定した列: {}（--decimal で指定できます）"
    ),
    "Percent signs were taken off, so 12% is 12, in {}.": "% を外した列（12% は 12 になります）: {}",
    "Currency or unit symbols were taken off in {}.": "通貨や単位の記号を外した列: {}",
    "Text was read as dates in {}.": "文字列を日付として読んだ列: {}",
    "Dates were read {} in {}.": "日付を{}の順で読んだ列: {}",
    "Dates were taken to be {}, from their form or neighbours, in {}; --date-order sets it.": (
        "日付を{}の順と推定した列: {}（--date-order で指定できます）"
    ),
}
_ORDERS = {"day first": "日・月・年", "month first": "月・日・年", "year first": "年・月・日"}
_PARTS = {
    "titles and notes": "表題と注記",
    "totals": "合計",
    "footnotes": "脚注",
    "repeated headers": "繰り返しの見出し",
    "headings": "小見出し",
    "ruled lines": "罫線",
    "units": "単位",
}


def in_japanese(note: str) -> str:
    """A note that is not among `SENTENCES` stays as it is."""
    for pattern, translated in _patterns():
        if found := pattern.fullmatch(note):
            text = translated.format(*(_ORDERS.get(part, part) for part in found.groups()))
            if note.startswith(("Set aside", "Column names")):  # these tell of rows, and hold no cell
                text = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], text)
                text = re.sub(r"rows? ([\d, -]*\d)", r"\1 行目", text)
            return re.sub(r" and ([\d,]+) more", r" ほか \1 件", text)
    return note


@functools.cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile("(.*?)".join(map(re.escape, english.split("{}"))), re.S), ja) for english, ja in SENTENCES.items()
    ]
