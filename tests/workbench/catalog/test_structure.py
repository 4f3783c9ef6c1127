"""Totals, parents and labels that were written once: a plain sum of what is read is right, or there is a doubt."""

import random
from datetime import datetime

import pyarrow as pa
import pytest

from workbench.catalog.layout.tables import find_tables
from workbench.catalog.pieces import Grid


def found(text):
    [typed] = find_tables(Grid([line.split(",") for line in text.splitlines()]))
    return typed


def doubts(typed):
    return [note.message.code for note in typed.notes if note.doubt]


STATEMENT = (
    "line,amount\nSales\nBread,820\nCake,315\nTotal Sales,1135\nCosts\nFlour,240\nTotal Costs,240\nNet profit,895\n"
)
READINGS = {
    "a statement": (STATEMENT, "Bread,820,Sales Cake,315,Sales Flour,240,Costs"),
    "a pivot": (
        "row,n\nNorth,30\ntea,10\nrye,20\nSouth,12\ntea,5\nrye,7\nIsles,9\ntea,9\nGrand Total,51\n",
        "tea,10,North rye,20,North tea,5,South rye,7,South tea,9,Isles",
    ),
    "parents with no word for it": (
        "place,a,b\nUpland,743,391\nAsk,512,140\nEmbla,231,251\nLowland,977,613\nFen,306,422\nMoor,671,191\n",
        "Ask,512,140,Upland Embla,231,251,Upland Fen,306,422,Lowland Moor,671,191,Lowland",
    ),
    "two depths": (
        "x,n\na,113\nb,207\nP total,320\nc,41\nd,53\nQ total,94\nEast total,414\ne,19\nf,68\nWest total,87\n",
        "a,113,East,P b,207,East,P c,41,East,Q d,53,East,Q e,19,West, f,68,West,",
    ),
    "an outline": (
        "area,item,n\nNorth,,308\n,tea,101\n,rye,207\nSouth,,129\n,tea,53\n,rye,76\n",
        "North,tea,101 North,rye,207 South,tea,53 South,rye,76",
    ),
    "a category": ("sex,n\nMale,20\nFemale,21\nTotal,41\n", "Male,20 Female,21"),
    "a category in blocks": (
        "sex,year,n\nTotal,2020,31\nTotal,2021,45\nTotal,2019,8\nF,2020,14\nF,2021,22\nM,2020,17\nM,2021,23\n",
        "Total,2019,8 F,2020,14 F,2021,22 M,2020,17 M,2021,23",
    ),
    "a category with a name": (
        "area,year,n\nRealm,2020,1154\nRealm,2021,1263\nRealm,2022,1309\nFen,2020,417\nFen,2021,452\nFen,2022,481\n"
        "Moor,2020,737\nMoor,2021,811\nMoor,2022,828\n",
        "Fen,2020,417 Fen,2021,452 Fen,2022,481 Moor,2020,737 Moor,2021,811 Moor,2022,828",
    ),
    "differences": (
        "line,a,b\nSales,9041,8123\nCost,5210,4876\nGross profit,3831,3247\nRent,702,655\nNet profit,3129,2592\n",
        "Sales,9041,8123 Cost,5210,4876 Rent,702,655",
    ),
    "a rollup": (
        "area,item,n\nN,tea,40\nN,rye,60\nN,,100\nS,tea,16\nS,rye,21\nS,,37\n,,137\n",
        "N,tea,40 N,rye,60 S,tea,16 S,rye,21",
    ),
    "rounded figures": ("x,n\na,333.3\nb,333.3\nc,333.3\nTotal,1000.0\n", "a,333.3 b,333.3 c,333.3"),
    "memo rows": ("県,人口\n甲,310\n（再掲）一市,120\n乙,95\n合計,405\n", "甲,310 乙,95"),
    "parts of a row": (
        "x,n\nstaff,90\nof which\nfamily,40\nhired,45\nland,700\nrent,12\n",
        "staff,90 land,700 rent,12",
    ),
    "balances": (
        "day,text,sum\n2024-05-01,Opening balance,70\n2024-05-02,Fee,-3\n2024-05-03,Pay,40\n"
        "2024-05-04,Closing balance,107\n",
        "2024-05-02,Fee,-3 2024-05-03,Pay,40",
    ),
    "labels written once": (
        "area,item,n\nNorth,tea,4\n,rye,9\nSouth,tea,2\n,rye,3\n",
        "North,tea,4 North,rye,9 South,tea,2 South,rye,3",
    ),
    "ditto marks": ("店,品,数\n本店,茶,4\n〃,米,9\n駅前,茶,2\n同上,米,3\n", "本店,茶,4 本店,米,9 駅前,茶,2 駅前,米,3"),
    "continued lines": (
        "day,text,sum\n2024-05-02,CARD,3\n,BUS\n2024-05-03,CARD,4\n,INN\n",
        "2024-05-02,CARD_BUS,3 2024-05-03,CARD_INN,4",
    ),
    "groups of one": (
        "row,n\nNorth,107\nCoast,107\ntea,47\nrye,60\nSouth,15\nfig,15\nGrand Total,122\n",
        "tea,47,North,Coast rye,60,North,Coast fig,15,South,",
    ),
    "a pivot of means": (
        "row,mean\nNorth,20\ntea,10\nrye,30\nSouth,15\ntea,12\nrye,18\nGrand Total,17.5\n",
        "tea,10,North rye,30,North tea,12,South rye,18,South",
    ),
    "a mean of the rows": ("who,n\nAnn,70\nBo,82\nCy,64\nDi,92\nClass average,77\n", "Ann,70 Bo,82 Cy,64 Di,92"),
    "a result in any language": (
        "x,n\nVentas,2300\nOtros,400\nTotal ingresos,2700\nLuz,600\nAgua,100\nTotal gastos,700\nSaldo,2000\n",
        "Ventas,2300,ingresos Otros,400,ingresos Luz,600,gastos Agua,100,gastos",
    ),
    "a line that a balance sheet implies": (
        "x,n\nCash,812\nStock,431\nTotal assets,1243\nLoan,507\nBills,116\nTotal debts,623\n"
        "Capital,455\nNet income,165\nTotal equity,620\n",
        "Cash,812,assets Stock,431,assets Loan,507,debts Bills,116,debts Capital,455,equity Net_income,165,equity",
    ),
    "turnovers": (
        "day,text,sum\n2024-05-02,Fee,-3\n2024-05-03,Tea,-4\n2024-05-04,Pay,50\n,Total debits,-7\n,Total credits,50\n",
        "2024-05-02,Fee,-3 2024-05-03,Tea,-4 2024-05-04,Pay,50",
    ),
    "stars": (
        "acct,text,n\n400,a,121\n400,b,37\n* 400,,158\n410,c,52\n* 410,,52\n**,,210\n",
        "400,a,121 400,b,37 410,c,52",
    ),
    "an optional first column": ("title,who,n\nDr,Ann,40\n,Bo,31\n,Cy,28\n", "Dr,Ann,40 ,Bo,31 ,Cy,28"),
    "a code that comes back": (
        "code,who,n\nX,Ann,40\n,Bo,31\nY,Cy,28\n,Di,5\nX,Ed,9\n,Flo,2\n",
        "X,Ann,40 ,Bo,31 Y,Cy,28 ,Di,5 X,Ed,9 ,Flo,2",
    ),
    "names that read like memos": (
        "店,n\nうち食堂,30\nMedian,11\n甲,20\n乙,7\n丙,5\n",
        "うち食堂,30 Median,11 甲,20 乙,7 丙,5",
    ),
    "a shop's name": ("shop,n\nAldi,611\nLidl,242\nSpar,148\nTarget,109\n", "Aldi,611 Lidl,242 Spar,148 Target,109"),
    "totals by kind": (
        "kind,x,n\nout,a,46\nin,b,100\nout,c,15\nin,d,7\n,Total in,107\n,Total out,61\n",
        "out,a,46 in,b,100 out,c,15 in,d,7",
    ),
    "results without their lines": (
        "x,q1,q2,q3,y1,y2\nSales,70,81,93,9041,8123\nCost,,,,5210,4876\nGross profit,9,8,2,3831,3247\nNet tax,,,,7,5\n",
        "Sales,70,81,93,9041,8123 Cost,,,,5210,4876 Net_tax,,,,7,5",
    ),
    "nothing but balances": (
        "x,n\nOpening balance,70\nTotal credits,9\nTotal debits,-4\nClosing balance,75\n",
        "Opening_balance,70 Total_credits,9 Total_debits,-4 Closing_balance,75",
    ),
    "years written once": (
        "year,m,n\n1972,a,4\n,b,9\n1989,c,2\n,d,3\n,e,8\n",
        "1972,a,4 1972,b,9 1989,c,2 1989,d,3 1989,e,8",
    ),
    "round numbers": ("item,n\nA,100\nB,200\nC,300\n", "A,100 B,200 C,300"),
    "a payment of two bills": (
        "day,text,sum\n2024-05-02,Bill,103.17\n2024-05-03,Bill,58.40\n2024-05-04,Paid,161.57\n2024-05-05,Bill,9.99\n",
        "2024-05-02,Bill,103.17 2024-05-03,Bill,58.40 2024-05-04,Paid,161.57 2024-05-05,Bill,9.99",
    ),
    "a name that is missing": (
        "owner,pet,n\nAnn,cat,1\nBob,dog,2\n,cat,1\nCy,owl,3\nDi,cat,1\n",
        "Ann,cat,1 Bob,dog,2 ,cat,1 Cy,owl,3 Di,cat,1",
    ),
}


@pytest.mark.parametrize(("text", "rows"), READINGS.values(), ids=READINGS)
def test_the_rows_that_are_read(text, rows):
    typed = found(text)
    lines = [",".join(cell or "" for cell in row.values()).replace(" ", "_") for row in typed.data.to_pylist()]
    assert (" ".join(lines), doubts(typed)) == (rows, [])


DOUBTED = {
    "a total that disagrees": ("x,n\na,310\nb,95\nc,47\nGrand total,600\n", "layout-totals-disagree"),
    "a total that leaves a row out": ("x,n\na,310\nb,95\nc,47\nTotal,142\n", "layout-totals-disagree"),
    "a sum that looks like a total": ("film,n\nAlien,100\nHeat,200\nTotal Recall,300\n", "layout-totals-kept"),
    "an unlabelled sum of some rows": ("x,n\na,3112\nb,4257\nc,1733\nEU,9102\nd,5541\n", "layout-totals-kept"),
    "a category that does not add up": (
        "year,sex,n\n2020,F,10\n2020,M,20\n2020,Total,37\n2021,F,20\n2021,M,20\n2021,Total,49\n",
        "layout-totals-kept",
    ),
    "a whole beside some of its parts": ("area,n\nWorld,1000\nA,260\nB,180\nC,42\n", "layout-totals-kept"),
    "two breakdowns": (
        "x,a,b\nTotal,911,467\nMen,402,251\nWomen,509,216\nYoung,333,108\nOld,578,359\n",
        "layout-broken-down-twice",
    ),
    "blanks that may be labels": ("area,item,n\nN,tea,4\n,rye,9\nS,oat,2\nW,fig,3\n", "layout-blank-labels"),
    "few and uneven labels": ("paid,who,n\nMay,Ann,4\n,Bo,9\nJune,Cy,2\n,Di,3\n,Ed,8\n", "layout-blank-labels"),
    "a worded total of more rows": (
        "day,x,n\n2024-05-02,a,31\n2024-05-03,b,12\n2024-05-04,c,9\nEntries Total,,77\n",
        "layout-totals-disagree",
    ),
    "a target": ("x,n\na,71\nb,82\nc,64\nd,93\nYearly target,80\n", "layout-summaries-kept"),
    "a rate for the whole": (
        "x,n\nAsk,3.1\nBy,5.5\nCam,4.2\nDee,3.9\nExe,4.8\nFal,3.3\nCountry,4.0\n",
        "layout-summaries-kept",
    ),
    "a nameless sum of more rows": ("page,n\n/,120\n/a,33\n/b,9\n,410\n", "layout-totals-kept"),
    "a header among the rows": ("x,a,b\np,1,2\nq,3,9\ny,in,out\nr,5,6\ns,7,7\n", "layout-header-among-rows"),
}


@pytest.mark.parametrize(("text", "code"), DOUBTED.values(), ids=DOUBTED)
def test_what_may_count_twice_or_be_lost_is_a_doubt(text, code):
    assert doubts(found(text)) == [code]


def test_a_column_that_does_not_add_up_is_alone_in_doubt():
    [doubt] = (note for note in found("x,visits,people\na,31,25\nb,19,15\nTotal,50,33\n").notes if note.doubt)
    assert doubt.columns == ("people",)


@pytest.mark.parametrize(
    "first",
    [
        "EXP,700,,,20240306102500",
        "EXP,7,2,Books,,20240306102500,,X,Y",
        "Report date,2024-04-01,Rows,3",
        "Printed by,admin,Branch,Leeds",
        "Stock,North,by item,in kg,final,March 2024",
    ],
)
def test_a_first_line_about_the_file_is_no_part_of_the_header(first):
    typed = found(f"{first}\ncode,name,kind,staff,n\nA,Ko,x,3,120\nB,Mo,y,4,31\n")
    assert (typed.data.column_names, len(typed.data)) == (["code", "name", "kind", "staff", "n"], 2)


def test_headline_figures_beside_a_pivot_are_tables_of_their_own():
    lines = ["Orders,,Area,Sales", "59,,East,501", ",,West,902", ",,South,18"]
    tables = find_tables(Grid([line.split(",") for line in lines]))
    assert [typed.data.shape for typed in tables] == [(1, 1), (3, 2)]


def test_a_grand_total_ends_its_table_though_the_next_has_the_same_header():
    pivot = [["Row Labels", "n"], ["a", "31"], ["b", "12"], ["Grand Total", "43"], []]
    assert [len(typed.data) for typed in find_tables(Grid(pivot * 2))] == [2, 2]


def test_comments_divide_tables_whose_names_read_like_measures():
    lines = ["# a", "Land,Users", "Peru,1", "Chad,4", "Mali,2", "", "# b", "Day,30 days,7 days", "1,4,2", "2,5,3"]
    assert [len(typed.data) for typed in find_tables(Grid([line.split(",") for line in lines]))] == [3, 2]


def tree(chance, depth, leading):
    """The lines of a group with its total, and its leaves' figures."""
    if not depth:
        figures = [chance.randint(100, 99_999) for _ in range(3)]
        return [figures], [figures]
    parts = [tree(chance, depth - 1, leading) for _ in range(chance.randint(2, 4))]
    lines, leaves = ([row for part in parts for row in part[side]] for side in (0, 1))
    total = [sum(column) for column in zip(*leaves, strict=True)]
    return [total, *lines] if leading else [*lines, total], leaves


@pytest.mark.parametrize("seed", range(12))
def test_any_tree_of_unlabelled_totals_leaves_its_leaves(seed):
    lines, leaves = tree(random.Random(seed), 1 + seed % 3, leading=seed % 2)
    typed = found("name,a,b,c\n" + "".join(f"p{n},{a},{b},{c}\n" for n, (a, b, c) in enumerate(lines)))
    assert (typed.data["a"].to_pylist(), doubts(typed)) == ([str(leaf[0]) for leaf in leaves], [])


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_figures_keep_every_row_and_raise_no_doubt(seed):
    chance = random.Random(seed)
    count, most, step = chance.choice([4, 12, 300]), chance.choice([9, 20, 500]), chance.choice([1, 50])
    rows = [f"p{n},{chance.randint(0, most) * step},{int(chance.paretovariate(1) * 9)}\n" for n in range(count)]
    typed = found("name,a,b\n" + "".join(rows))
    assert (len(typed.data), doubts(typed)) == (count, [])


def test_the_totals_are_stored_typed_and_in_their_places(read):
    [table] = read("day,n\n2024-05-01,31\n2024-05-02,12\nTotal,43\n").tables
    stored = pa.ipc.open_file(table.totals_path).read_all().to_pylist()
    assert (stored, table.columns[0].max) == ([{"day": None, "n": 43, "_at": 2, "total_row": "Total"}], "2024-05-02")


def long_file(group, label="Subtotal", missing=0):
    chance, lines, running, grand = random.Random(1), ["id,day,shop,amount"], 0, 0
    for n in range(1, 30_001):
        amount = chance.randint(1, 900)
        running, grand = running + amount, grand + amount
        lines.append(f"{n},2024-01-{n % 28 + 1:02},shop {n % 7},{amount}")
        if n % group == 0:
            lines.append(f"{label},,,{running + missing}")
            running = 0
    return "\n".join(lines) + "\n", grand


@pytest.mark.parametrize(("group", "label"), [(5, "Subtotal"), (11_000, "Subtotal"), (11_000, ""), (30_000, "Total")])
def test_totals_anywhere_in_a_streamed_file(read, cells, group, label):
    text, grand = long_file(group, label)
    file = read(text, limits={"max_searched_mb": 0})
    columns = cells(file)
    assert (sum(columns["amount"]), columns["id"][-1], columns["day"][0]) == (grand, 30_000, datetime(2024, 1, 2))
    assert (file.tables[0].totals.rows, file.doubts) == (30_000 // group, [])


def test_a_streamed_file_is_checked_against_its_total(read):
    [doubt] = read(long_file(30_000, "Total", missing=9_000)[0], limits={"max_searched_mb": 0}).doubts
    assert "do not add up" in doubt


def test_records_keep_their_totals_with_a_doubt(read):
    file = read('[{"sex": "Male", "n": 20}, {"sex": "Female", "n": 21}, {"sex": "Total", "n": 41}]', "data.json")
    assert (file.tables[0].rows, len(file.doubts)) == (3, 1)
