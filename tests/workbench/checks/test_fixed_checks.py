"""Each fixed check on scripts that really run: the faults that it must find, and sound scripts that it must pass."""

import pytest

from workbench.checks.result import check_result

FILES = {
    "orders.csv": "id,customer,city,weight,amount\n1,A1,Tokyo,9 or so,10\n"
    "2,A1,東京都,10,20\n3,B2,Osaka,200,30\n4,C3,Tokyo,35,40\n",
    "customers.csv": "customer,segment\nA1,retail\nB2,trade\nC3,retail\nD4,trade\n",
    "visits.csv": "customer,day\nA1,1\nA1,2\nB2,3\n",
    "legacy.csv": "customer,score\na1,1\nb2,2\nc3,3\nD4,4\n",
    "tags.csv": 'n,tags\n1,"[a, b]"\n2,[b]\n',
    "report.csv": "item,cost\npen,1\nink,2\npad,4\nTotal,7\n",
}
LOAD = "o, c = load('orders'), load('customers')\n"
MONTHS = "o['m'] = ['Jan 2024', 'Apr 2024'] * 2\n"


@pytest.fixture
def findings(execute, tmp_path):
    (folder := tmp_path / "shop").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)

    def findings(question, code):
        execution = execute(code, folder, question=question)
        assert execution.error is None
        return [*execution.findings, *check_result(question, code, execution)]

    return findings


@pytest.mark.parametrize(
    ("check", "words", "question", "code"),
    [
        ("inputs_used", "never read", "Total?", "result = 100"),
        ("inputs_used", "never read", "Total?", "df = pd.DataFrame({'amount': [1, 2]})\nresult = df.amount.sum()"),
        ("inputs_used", "does not depend", "Total?", LOAD + "o = pd.DataFrame({'a': [1, 2]})\nresult = o.a.sum()"),
        ("inputs_used", "does not depend", "Total?", LOAD + "print(o.head())\nresult = 100"),
        ("filters", "row numbers", "Is A1 there?", LOAD + "result = 'A1' in o.customer"),
        ("types", "not a count", "Total?", LOAD + "result = ((o.id > 1) + (o.amount > 20)).sum()"),
        ("types", "explode()", "Top tag?", "result = load('tags').tags.value_counts().idxmax()"),
        ("inputs_whole", "load('report')", "Total?", "result = pd.read_csv('data/report.csv').cost.sum()"),
        ("inputs_whole", "load('report')", "Total?", "result = pd.read_csv('data/report.csv', header=0).cost.sum()"),
        ("inputs_whole", "load('report')", "Total?", "result = {'Total': pd.read_csv('data/report.csv').cost.sum()}"),
        ("inputs_whole", "load('report')", "Total?", "result = sql(\"select sum(cost) from 'data/report.csv'\")"),
        ("inputs_whole", "load('report')", "Total?", "result = sql(\"from read_csv('data/report.csv')\").cost.sum()"),
        ("filters", "'Tokyo'", "Total?", LOAD + "result = o[o.city == 'tokyo'].amount.sum()"),
        ("filters", "'東京都'", "Total?", LOAD + "result = o[o.city == '東京'].amount.sum()"),
        ("filters", "'Osaka'", "Total?", LOAD + "result = o.query('city == \"OSAKA\"').amount.sum()"),
        ("filters", "'Osaka'", "Total?", LOAD + "result = o[o.city.isin(['Tokyo', 'Ossaka'])].amount.sum()"),
        ("filters", "case=False", "Total?", LOAD + "result = o.city.str.contains('tok').sum()"),
        ("filters", "has 1", "Total?", LOAD + "result = (o.id == '1').sum()"),
        ("filters", "column 'city'", "Total?", LOAD + "result = (o.customer == 'Osaka').sum()"),
        ("filters", "does not name", "How many are abroad?", LOAD + "result = (o.city == 'Overseas').sum()"),
        ("filters", "no rows", "Is Paris dear?", LOAD + "result = o[o.city == 'Paris'].amount.mean() > 9"),
        ("joins", "many-to-many", "Total?", LOAD + "result = o.merge(load('visits'), on='customer').amount.sum()"),
        ("joins", "differ in case", "Total?", LOAD + "result = pd.merge(c, load('legacy'), how='left').score.sum()"),
        ("types", "summed", "Total?", LOAD + "result = o.weight.sum()"),
        ("types", "summed", "Total?", LOAD + "result = o.groupby('customer').weight.sum()"),
        ("types", "ordered as text", "Which?", LOAD + "result = o.sort_values('weight').id"),
        ("types", "ordered as text", "Which?", LOAD + "result = o.weight.max()"),
        ("types", "to_datetime", "Last?", LOAD + "result = o.assign(m=['Jan 2024', 'Apr 2024'] * 2).m.max()"),
        ("types", "to_datetime", "Last?", LOAD + "result = pd.Series(['2024年9月', '2024年10月']).max() * len(o)"),
        ("types", "to_datetime", "Last?", LOAD + MONTHS + "result = sql('SELECT max(m) FROM o')"),
        ("types", "to_datetime", "Last?", LOAD + "result = o.assign(m=['Q4 2023', 'Q1 2024'] * 2).m.max()"),
        ("types", "to_datetime", "Last?", LOAD + "result = o.assign(m=['Jan-24', 'Feb-24'] * 2).m.max()"),
        ("types", "to_datetime", "Last?", LOAD + MONTHS + "result = sql('SELECT id FROM o ORDER BY m DESC LIMIT 1')"),
        ("types", "to_datetime", "Change?", LOAD + MONTHS + "result = o.groupby('m').amount.sum().diff()"),
        ("types", "ordered as text", "Which?", "result = sql('SELECT max(weight) FROM orders')"),
        ("joins", "repeated", "Total?", "result = sql('FROM orders JOIN visits USING (customer)').amount.sum()"),
        ("types", "'9 or so'", "Mean?", LOAD + "result = pd.to_numeric(o.weight, errors='coerce').mean()"),
        ("result", "median", "What is the median amount?", LOAD + "result = o.amount.mean()"),
        ("result", "yes or no", "Is any order above 25?", LOAD + "result = o[o.amount > 25].any()"),
        ("result", "NaN", "Mean?", LOAD + "result = o[o.amount > 99].amount.mean()"),
        ("result", "empty", "Which?", LOAD + "result = o[o.amount > 99]"),
        ("result", "bound method", "Total?", LOAD + "result = o.amount.sum"),
        ("result", "between 0 and 100", "What percentage of orders are large?", LOAD + "result = o.amount.sum() * 9"),
        ("result", "yes or no", "Is any order above 25?", LOAD + "result = o.amount > 25"),
        ("result", "one number", "How many orders are above 25?", LOAD + "result = o[o.amount > 25]"),
        ("result", "2 items", "List the top 2 amounts.", LOAD + "result = o.amount.nlargest(3)"),
        ("direction", "nlargest", "List the top 2 amounts.", LOAD + "result = o.sort_values('amount').amount.head(2)"),
        ("direction", "nlargest", "売上の上位2件は？", LOAD + "s = o.amount.sort_values()\nresult = s[:2]"),
        ("direction", "nsmallest", "Which city is least common?", LOAD + "result = o.city.value_counts().idxmax()"),
        ("filters", "'Tokyo'", "Total?", "result = sql(\"from orders o where o.City <> 'tokyo'\")"),
        ("filters", "'Osaka'", "Total?", "result = sql(\"from orders where city in ('Tokyo', 'Ossaka')\")"),
        ("filters", "ILIKE", "Total?", "result = len(sql(\"from orders where city like '%tok%'\")) + 1"),
        ("joins", "many-to-many", "Total?", "result = sql('from orders join visits using (customer) select sum(id)')"),
        ("filters", "'Tokyo'", "Total?", LOAD + "result = o.city.ne('tokyo').sum()"),
        ("filters", "'retail'", "Total?", LOAD + "result = c.segment.map({'Retail': 1, 'trade': 2}).sum()"),
        ("filters", "'Tokyo'", "Total?", LOAD + "result = o.city.value_counts().get('tokyo', 0)"),
        ("filters", "another case", "Total?", LOAD + "result = o.city.str.startswith('tok').sum()"),
        ("types", "ordered as text", "Which?", LOAD + "result = o.weight.astype(object).max()"),
        ("direction", "nlargest", "List the top 2 amounts.", LOAD + "result = sorted(o.amount)[:2]"),
        ("inputs_used", "adds rows", "Total?", LOAD + "result = pd.concat([o.amount, pd.Series([7, 8])]).sum()"),
        ("inputs_used", "random", "Total?", LOAD + "o['tax'] = np.random.rand(4)\nresult = o.tax.sum()"),
        ("inputs_used", "caught", "Total?", LOAD + "try:\n    result = o.tax.sum()\nexcept Exception:\n    result = 0"),
        ("result", "empty", "List the orders above 25.", LOAD + "result = o[o.amount > 250]"),
        ("outputs", "blank", "Plot it.", LOAD + "plt.plot(o.amount); plt.close(); plt.savefig('a.png')"),
    ],
)  # fmt: skip
def test_a_fault_is_found_and_put_in_words(findings, check, words, question, code):
    assert any(found.check == check and words in str(found.message) for found in findings(question, code))


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("Total by segment?", "result = o.merge(c, on='customer').groupby('segment').amount.sum()"),
        ("Total of trade?", "result = o.merge(c[c.segment == 'trade'], on='customer').amount.sum()"),
        ("Is A1 there?", "result = 'A1' in o.customer.value_counts()"),
        ("Which row is largest?", "df = o\nresult = df['amount'].idxmax()"),
        ("Cost?", "r = pd.read_csv('data/report.csv')\nresult = r[r.item != 'Total'].cost.sum()"),
        ("Cost?", "result = pd.read_csv('data/report.csv', header=0)[:-1].cost.sum()"),
        ("How many pairs?", "result = len(o.merge(o, on='customer'))"),
        ("How many orders are from Paris?", "result = (o.city == 'Paris').sum()"),
        ("How many orders are from A2?", "result = (o.customer == 'A2').sum()"),
        ("How many orders of A1 are from Osaka?", "a = o[o.customer == 'A1']\nresult = (a.city == 'Osaka').sum()"),
        ("How many orders are above 99?", "result = len(o[o.amount > 99])"),
        ("How many from Tokyo?", "result = o.city.isin(['Tokyo', 'tokyo']).sum()"),
        ("How many orders per city?", "result = o.city.value_counts()"),
        ("Is any order above 25?", "result = 'no'\nif (o.amount > 25).any():\n    result = 'yes'"),
        ("Is Tokyo or Osaka larger?", "result = o.city.mode()[0]"),
        ("Total?", "result = 0\nfor amount in o.amount:\n    result += amount"),
        ("Amounts?", "result = []\nfor amount in o.amount:\n    result.append(amount)"),
        ("Total?", "import csv\nresult = len(list(csv.reader(open('data/visits.csv'))))"),
        ("With tax?", "rates = pd.DataFrame({'segment': ['retail'], 'tax': [2]})\nresult = c.merge(rates).tax.sum()"),
        ("List the top 2 amounts.", "result = o.amount.sort_values().tail(2)"),
        ("List the top 2 amounts.", "result = o.amount.sort_values()[::-1].head(2)"),
        ("List the top 9 cities.", "result = o.city.value_counts().head(9).index"),
        ("What are the top 2 orders with the lowest amounts?", "result = o.nsmallest(2, 'amount').id"),
        ("Which order is smallest among those of at least 20?", "result = o[o.amount >= 20].amount.idxmin()"),
        ("Heaviest?", "result = pd.to_numeric(o.weight.str.split().str[0], errors='coerce').max()"),
        ("List the orders above 99.", "result = o[o.amount > 99]"),
        ("Total?", "try:\n    result = o.amount.sum()\nexcept Exception:\n    result = 0"),
        ("Total with a new order of 7?", "result = pd.concat([o.amount, pd.Series([7])]).sum()"),
        ("Simulate a tax.", "o['tax'] = np.random.rand(4)\nresult = o.tax.sum()"),
        ("Which in Tokyo?", "result = sql(\"from orders where city = 'tokyo' or city = 'Tokyo'\")"),
        ("Which?", "result = sql(\"from (select lower(city) city from orders) where city = 'tokyo'\")"),
        ("Which?", "result = sql(\"from orders where id = '1'\")"),
        ("Total?", "result = sql('select sum(amount) from orders join customers using (customer)')"),
        ("Total?", "result = sql('select sum(amount) from orders join visits using (customer) where day = 1')"),
        ("Save the orders.", "o.to_csv('out.csv')\nresult = 'out.csv'"),
    ],
)
def test_a_sound_script_raises_no_alarm(findings, question, code):
    assert findings(question, LOAD + code) == []


@pytest.mark.parametrize(("cell", "suspicion"), [("4999XX", True), ("12kg", False), ("5M", False), ("1,200", False)])
def test_a_code_that_is_lost_to_a_conversion_is_only_suspected(findings, cell, suspicion):
    code = f"{LOAD}result = o.amount.sum() + pd.to_numeric(pd.Series(['7', {cell!r}]), errors='coerce').sum()"
    assert [found.suspicion for found in findings("Total?", code) if found.check == "types"] == [suspicion]
