import json


def test_a_japanese_question_gets_its_notes_in_japanese(dsstar, model, tmp_path):
    table = '売上報告\n\n地域,売上,日付,totals\n東,"1,200円",令和6年1月5日,001\n'
    table += "西,▲300円,令和6年2月6日,002\n北,-,令和6年2月7日,003\n合計,900円,,\n"
    (tmp_path / "t.csv").write_bytes(table.encode("cp932"))
    model.script("result = df['売上'].sum()")
    english, japanese = (
        json.loads(dsstar("ask", q, "t.csv", "--json", "--no-memory").stdout)["notes"] for q in ("Total?", "合計は？")
    )
    assert len(japanese) == len(english) > 6 and not set(english) & set(japanese)
    assert "t.csv: データ行から除いたもの: 合計 (7 行目)" in " ".join(japanese).replace("表題と注記 (1 行目); ", "")
    assert "t.csv: 先頭に 0 や + のあるコードを文字列のままにした列: totals" in japanese
