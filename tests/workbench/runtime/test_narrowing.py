import random

import pandas as pd
import pytest

from workbench.runtime.narrowing import spelt_names

STEPS = ["[df['a'] > 1]", "[mask]", ".loc[df.a.isin([1, 3])]", ".copy()", ".sort_values('a')", ".head(3)", ".dropna()"]
STEPS += [".drop_duplicates()", "[['a', 'b']]", ".T", ".sort_values(name)", "[df > 1]"]
ENDS = ["", "['b'].sum()", ".b.max()", ".sum()", ".shape", ".empty", ".groupby('a')['b'].sum()", ".groupby('a').size()"]
ENDS += [".groupby('a').max()", ".loc[mask, 'b']", "[name]", ".groupby(name)['b'].sum()", ".iloc[0]", ".to_csv()"]
SHOWN = [
    "result = {}",
    "result = len({})",
    "last = {}\nresult = last",
    "result = [{}]",
    "result = f'{{last}}'\nlast = {}",
]


def outcome(code, frame):
    names = {"df": frame.copy(), "last": None}
    try:
        exec(code, names)
    except Exception as error:
        return type(error)
    return repr(names["result"])


@pytest.mark.filterwarnings("ignore:Boolean Series key")
def test_a_script_that_is_given_fewer_columns_cannot_tell():
    whole = pd.DataFrame({"a": [3, 1, 3, 2], "b": [5, 6, 5, 7], "cd": [1, None, 2, 0]})
    seeded, narrowed = random.Random(1), 0
    for _ in range(500):
        first, second = ("".join(seeded.choices(STEPS, k=seeded.randint(0, 1))) for _ in range(2))
        shown = seeded.choice(SHOWN).format(f"rows{second}{seeded.choice(ENDS)}")
        code = f"name = 'c' + 'd'\nmask = df['b'] < 7\nrows = df{first}\n{shown}"
        if (names := spelt_names(code)) is not None:
            narrowed += 1
            assert outcome(code, whole[[name for name in whole if name in names]]) == outcome(code, whole), code
    assert narrowed > 50
