from pathlib import Path

HEAD = ["Shop name", "Units"]
FIRST = [HEAD, ["North end", 10], ["South", 20]]
SECOND = [["East", 30], ["West", 40]]


def units(tables):
    return [[row["Units"] for row in table] for table in tables.values()]


def test_a_table_over_pages_is_one_and_a_new_title_starts_another(read_all, rows, pdf):
    layouts = {
        "repeated": ([["Annual report", FIRST, "Page 1"], ["Annual report", [HEAD, *SECOND], "Page 2"]], 1),
        "headless": ([["Sales", FIRST], [SECOND]], 1),
        "titled": ([["Sales 2023", FIRST], ["Sales 2024", [HEAD, *SECOND]]], 2),
    }
    files = read_all(
        {
            f"{name}-{ruled}.pdf": pdf(*pages, ruled=ruled)
            for name, (pages, _) in layouts.items()
            for ruled in (True, False)
        }
    )
    for name, file in files.items():
        joined = layouts[name.partition("-")[0]][1] == 1
        assert units(rows(file)) == ([[10, 20, 30, 40]] if joined else [[10, 20], [30, 40]]), name
        assert rows(file)["1"][0] == {"Shop name": "North end", "Units": 10}
        assert any("spacing" in note for note in file.notes) == ("False" in name)
    assert files["titled-True.pdf"].tables[1].context == ["Sales 2024"]


def test_text_scans_and_damage(read_all, rows, pdf):
    files = read_all(
        {
            "prose.pdf": pdf(["Fees are net of tax.", [["Left column", "Right column"]] * 4], [None], ruled=False),
            "scan.pdf": pdf([None]),
            "photo.png": b"\x89PNG",
            "cut.pdf": "%PDF-1.4\n1 0 obj",
        }
    )
    assert rows(files["prose.pdf"]) == {}
    assert "Fees are net of tax." in Path(files["prose.pdf"].text_path).read_text()
    assert "scans were not read: 2." in files["prose.pdf"].notes[0]
    assert "AZURE_DOCUMENT_INTELLIGENCE_ENDPOINT" in files["scan.pdf"].error
    assert "AZURE_DOCUMENT_INTELLIGENCE_ENDPOINT" in files["photo.png"].error
    assert "not a whole PDF" in files["cut.pdf"].error


def test_a_heading_that_stands_clear_of_its_figures(read, rows, pdf):
    drawn = pdf([[["Shop", "Other", "Units"], ["North", "4", "12"], ["South", "7", "31"]]], ruled=False)
    file = read("a.pdf", drawn.replace("175 782", "215 782").replace("175 764", "215 764"))
    assert [row["Other"] for row in rows(file)["1"]] == [4, 7]


def test_spaces_that_are_printed_over_are_no_spaces(read, rows, pdf):
    drawn = pdf([[["Shop", "Units"], ["North", "#" * 40], ["South", "31"]]])
    padded = "[(1 ) 278 (2 ) 278 (5)] TJ".ljust(len(f"({'#' * 40}) Tj"))
    assert [row["Units"] for row in rows(read("a.pdf", drawn.replace(f"({'#' * 40}) Tj", padded)))["1"]] == [125, 31]


def test_pages_that_were_not_read_are_doubts(read, pdf):
    assert "scans were not read: 2." in read("a.pdf", pdf(["Words"], [None])).doubts[0]
    assert "first 1 pages" in read("b.pdf", pdf(["Words"], ["More"]), pdf_table_pages=1).doubts[0]
