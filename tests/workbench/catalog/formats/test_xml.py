def test_repeated_elements_become_tables(read, rows):
    file = read(
        "shop.xml",
        """<?xml version="1.0"?><shop xmlns="urn:x"><!-- export -->
        <order id="1"><total currency="EUR">9.5</total><line><sku>a</sku></line><line><sku>b</sku></line></order>
        <order id="2"><total currency="NOK">3</total><line><sku>c &amp; d</sku></line><memo>a <b>big</b> one</memo>
        </order></shop>""",
    )
    tables = rows(file)
    assert tables["order"] == [
        {"id": 1, "total.currency": "EUR", "total.text": 9.5, "memo": None},
        {"id": 2, "total.currency": "NOK", "total.text": 3, "memo": "a big one"},
    ]
    assert [(row["parent.id"], row["sku"]) for row in tables["order.line"]] == [(1, "a"), (1, "b"), (2, "c & d")]
    assert "EUR" not in file.outline


def test_named_fields_become_columns(read, rows):
    record = '<record><field name="Land">{}</field><field name="Value">{}</field></record>'
    file = read("a.xml", f"<root><data>{record.format('Peru', 1)}{record.format('Mali', 2)}</data></root>")
    assert rows(file) == {"record": [{"Land": "Peru", "Value": 1}, {"Land": "Mali", "Value": 2}]}


def test_shift_jis_as_windows_writes_it(read, rows):
    markup = '<?xml version="1.0" encoding="Shift_JIS"?><表><行 名="髙橋"/><行 名="佐藤"/></表>'
    assert rows(read("a.xml", markup.encode("cp932"))) == {"行": [{"名": "髙橋"}, {"名": "佐藤"}]}


def test_bad_xml_names_its_cause(read_all, folder):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    files = read_all(
        {
            "other.txt": "private words",
            "external.xml": f'<!DOCTYPE a [<!ENTITY x SYSTEM "{folder}/other.txt">]><a><b>&x;</b></a>',
            "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e10;</a>',
            "deep.xml": "<a>" * 150 + "</a>" * 150,
            "cut.xml": "<a>\n<b>1</a>",
        }
    )
    assert "entities" in files["external.xml"].error
    assert "entit" in files["laughs.xml"].error
    assert "DSSTAR_MAX_NESTING" in files["deep.xml"].error
    assert "line 2" in files["cut.xml"].error
