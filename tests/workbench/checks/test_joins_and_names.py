"""Totals over joins, and names that the data lacks: what is a veto, what a suspicion, and what passes."""

import asyncio

import pytest

from workbench.checks.review import checked
from workbench.checks.slips import checked_for_slips

FILES = {
    "actuals.csv": "dept,month,actual\nA,1,10\nA,2,20\nB,1,35\nB,2,40\n",
    "budget.csv": "dept,month,budget\nA,1,11\nA,2,21\nB,1,31\nB,2,41\n",
    "orders.csv": "id,city,status,freight\n1,Lyon,Completed,5\n2,Nice,Completed,7\n3,Lyon,Open,9\n",
    "lines.csv": "id,item,qty\n1,pen,1\n1,ink,2\n2,pen,3\n3,pad,4\n",
    "items.csv": "item,price\npen,2\nink,3\npad,5\n",
    "tags.csv": "item,tag\npen,x\npen,y\nink,x\n",
    "支店.csv": "支店,売上\n東京,10\n大阪,25\n東京,40\n",
}
LOAD = "a, b, o, l, i, t = map(load, ['actuals', 'budget', 'orders', 'lines', 'items', 'tags'])\n"


@pytest.fixture(scope="module")
def review(warm_workspaces, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for name, text in FILES.items():
        (folder / name).write_text(text)

    def review(question, code, check=checked, show_values=True):
        async def run():
            workspace = warm_workspaces.open([folder])
            workspace.runner.show_values = show_values
            execution = await workspace.runner.execute(workspace.source, code, question)
            return check(question, code, execution, None, await workspace.source.lake())

        execution = asyncio.run(run())
        assert execution.error is None
        return execution

    return review


def verdict(execution):
    if any(not finding.suspicion for finding in execution.findings):
        return "veto"
    return "suspicion" if execution.findings else "pass"


@pytest.mark.parametrize(
    ("expected", "code"),
    [
        ("veto", "a.merge(b, on='dept').actual.sum()"),
        ("veto", "a.merge(b, on='dept').groupby('dept')[['actual', 'budget']].sum()"),
        ("veto", "a.merge(b, on='dept').groupby('dept').agg(total=('budget', 'sum'))"),
        ("veto", "a.merge(b, on='dept').assign(v=lambda m: m.actual - m.budget).v.sum()"),
        ("veto", "a.merge(b, on='dept').pivot_table('actual', 'dept', aggfunc='sum')"),
        ("veto", "o.merge(l).freight.sum()"),
        ("veto", "l.merge(o).freight.sum()"),
        ("veto", "o.merge(l).freight.mean()"),
        ("veto", "o.merge(l).merge(i).query('qty < 4').reset_index(drop=True).freight.sum()"),
        ("veto", "np.sum(o.set_index('id').join(l.set_index('id')).freight)"),
        ("veto", "sql('select dept, sum(actual) from actuals join budget using (dept) group by 1')"),
        ("veto", "sql('select sum(o.freight) from orders o, lines l where o.id = l.id and qty < 4')"),
        ("veto", "sql('select city, round(avg(freight), 2) from o join l using (id) group by all')"),
        ("veto", "sql('with j as (select o.*, qty from o join l using (id)) select sum(freight) from j')"),
        ("veto", "sql('select sum(f) from (select freight as f from o left join l on o.id = l.id)')"),
        ("veto", "(lambda m: sql('select city, sum(freight) from m group by 1'))(o.merge(l))"),
        ("pass", "(lambda m: sql('select item, sum(freight) from m group by 1'))(o.merge(l))"),
        ("suspicion", "l.merge(t).groupby('tag').qty.sum()"),
        ("suspicion", "len(a.merge(b, on='dept'))"),
        ("suspicion", "l.merge(i).price.sum()"),
        ("suspicion", "sql('select sum(price) from lines join items using (item)')"),
        ("suspicion", "sql('select tag, sum(qty) from lines join tags using (item) group by tag')"),
        ("pass", "a.merge(b, on=['dept', 'month'])[['actual', 'budget']].sum()"),
        ("pass", "o.merge(l).qty.sum()"),
        ("pass", "o.merge(l).drop_duplicates('id').freight.sum()"),
        ("pass", "o.merge(l).groupby('id').freight.mean().sum()"),
        ("pass", "o.merge(l).groupby('id', as_index=False).freight.first().freight.sum()"),
        ("pass", "o.merge(l).groupby('item').freight.sum()"),
        ("pass", "l.merge(i).assign(v=lambda m: m.qty * m.price).v.sum()"),
        ("pass", "len(l.merge(l, on='id'))"),
        ("pass", "sql('select sum(qty * price) from lines join items using (item) join orders using (id)')"),
        ("pass", "sql('with j as (select distinct id, freight from o join l using (id)) select sum(freight) from j')"),
        ("pass", "sql('with q as (select id, max(qty) from l group by 1) from o natural join q select sum(freight)')"),
        ("pass", "sql('select count(*) from lines x join lines y using (id)')"),
    ],
)  # fmt: skip
def test_a_total_must_count_each_row_once(review, expected, code):
    assert verdict(review("Total?", f"{LOAD}result = {code}")) == expected


def test_the_flow_has_each_filter_and_join_and_no_cell(review):
    code = "m = o.loc[o.id < 3].merge(l.query('qty > 1'))\nresult = sql('from m join i using (item) where price > 2')"
    assert list(map(str, review("Which?", LOAD + code).flow)) == [
        "Line 2: filter kept 2 of 3 rows.",
        "Line 2: filter kept 3 of 4 rows.",
        "Line 2: a join matched 2 of 2 rows on the left and 2 of 3 on the right, in 2 pairs.",
        "Line 3: a join matched 2 of 2 rows on the left and 2 of 3 on the right, in 2 pairs.",
        "Line 3: WHERE kept 1 of 2 rows.",
        "Line 3: rows from the query: 1.",
    ]


PARIS = "What is the total freight in Paris?"


@pytest.mark.parametrize(
    ("expected", "absent", "question", "code"),
    [
        ("pass", ["Paris"], PARIS, "o[o.city == 'Paris'].freight.sum()"),
        ("pass", ["paris"], PARIS, "o[o.city.str.lower() == 'paris'].freight.sum()"),
        ("pass", ["Paris"], PARIS, "o[o.city.str.contains('Paris')].freight.sum()"),
        ("pass", ["Paris"], PARIS, "o.groupby('city').freight.sum().get('Paris', 0)"),
        ("pass", ["Paris"], PARIS, "sum(row.freight for row in o.itertuples() if row.city == 'Paris')"),
        ("pass", ["Paris"], PARIS, "sql(\"select coalesce(sum(freight), 0) from o where city = 'Paris'\")"),
        ("pass", ["paris"], PARIS, "sql(\"select count(*) from orders where city ilike '%paris%'\")"),
        ("pass", ["Paris"], "Freight in Lyon and Paris?", "o[o.city.isin(['Lyon', 'Paris'])].freight.sum()"),
        ("pass", ["Refunded"], "How many refunds?", "(o.status == 'Refunded').sum()"),
        ("pass", ["77"], "Freight of order 77?", "o[o.id == 77].freight.sum()"),
        ("pass", [], "Freight in Nice?", "o[(o.city == 'Nice') & (o.status != 'Void')].freight.sum()"),
        ("pass", [], "Open in Nice?", "(o[o.status == 'Open'].city.str.lower() == 'nice').sum()"),
        ("pass", [], "By city?", "{c: (o.city == c).sum() for c in l.item}"),
        ("veto", ["Paris"], PARIS, "o[o.city == 'Lyon'].freight.sum()"),
        ("veto", ["Paris"], PARIS, "sql(\"select sum(freight) from orders where city = 'Lyon'\")"),
        ("veto", ["Paris"], PARIS, "o.groupby('city').freight.sum()['Lyon']"),
        ("veto", ["Paris"], PARIS.lower(), "o[o.city == 'Lyon'].freight.sum()"),
        ("pass", [], "freight of lyon in total?", "o[o.city == 'Lyon'].freight.sum()"),
        ("veto", ["名古屋"], "名古屋の売上合計は？", "load('支店').query('支店 == \"東京\"').売上.sum()"),
        ("suspicion", [], "What is the freight in Euros?", "o[o.status == 'Completed'].freight.sum()"),
        ("suspicion", [], "What is the freight in France?", "o[o.city.isin(['Lyon', 'Nice'])].freight.sum()"),
        ("pass", [], "Freight in Lugdunum?", "assume('Lugdunum is Lyon.') or o[o.city == 'Lyon'].freight.sum()"),
        ("pass", [], "What is the freight of unfinished orders?", "o[o.status == 'Open'].freight.sum()"),
        ("suspicion", [], "What is the total freight?", "o[o.status == 'Open'].freight.sum()"),
        ("suspicion", [], "How many cost over 700 cents?", "(o.freight > 700).sum()"),
        ("suspicion", [], "How many cost over 700 cents?", "sql('select count(*) from o where freight > 700.5')"),
    ],
)
def test_a_name_that_the_data_lacks_is_never_passed_over(review, expected, absent, question, code):
    execution = review(question, f"{LOAD}result = {code}")
    assert (verdict(execution), [each.value for each in execution.absent]) == (expected, absent)


@pytest.mark.parametrize("code", ["(o.city == 'lyon').sum()", "o[o.city == 'Paris'].freight.mean() > 1"])
def test_findings_quote_no_cell_where_values_are_not_shown(review, code):
    for shown in (True, False):
        execution = review("Total?", f"{LOAD}result = {code}", show_values=shown)
        assert ("Lyon" in " ".join(str(finding.message) for finding in execution.findings)) is shown


@pytest.mark.parametrize(
    ("words", "question", "code"),
    [
        ("row's number", "Who paid most?", "df = load('orders')\nresult = df['freight'].idxmax()"),
        ('"weight"', "What is the average weight of orders?", "result = load('orders').freight.mean()"),
    ],
)
def test_only_the_embedded_model_is_checked_for_its_slips(review, words, question, code):
    [finding] = review(question, code, checked_for_slips).findings
    assert words in str(finding.message) and review(question, code).findings == []
