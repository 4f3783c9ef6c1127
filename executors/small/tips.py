"""Short worked examples for the embedded model, chosen by the words of the question and of the description."""

import re

MOST_TIPS = 4
_TAKINGS = r"\b(?:sales|revenue|selling|sold|profit)\b|売上|売れ|販売|利益"
_RANKED = r"\b(?:top|most|best|highest|lowest|least|worst)\b|上位|下位|最も|一番|トップ"
_FEW = r"\b(?:\d+|two|three|four|five|ten)\b"

# What the question says, and how that is done. The first that match are given.
BY_QUESTION = {
    r"\bforecast|\bnext (?:\w+ )?(?:day|week|month|quarter|year)|今後|見通し|来[週月期年]": "For the future: result = "
    "forecast(df, time=date_column, target=column, horizon=3, every='month').",
    r"\b(?:worst|worse)\b": "A worse score or result is a smaller one.",
    rf"(?:low|small)est {_FEW}|{_FEW} (?:low|small)est": "s.nsmallest(n) gives the lowest values.",
    r"\b(?:least|less) (?:common|frequent)|\brarest\b": "value_counts().nsmallest(n).index has the rarest values.",
    r"^(?:is|are|was|were) there (?:an?|any)\b": "(condition).any() tells whether any row meets a condition.",
    r"(?<!each )(?<!per )\b(?:plot|chart|histogram|draw)\b(?![\"'])"
    r"|グラフ|ヒストグラム|散布図": "Draw with .plot(kind=…, title=…), and set `result` to the data drawn.",
    r"\bmonthly\b|(?:by|each|per|which) month|月別|月ごと": "Group a date's months by s.dt.to_period('M').",
    r"\bquarter(?:ly|s)?\b(?! of)|四半期": "Group a date's quarters by df[date].dt.to_period('Q').",
    rf"\A(?=.*(?:{_TAKINGS}))(?=.*(?:{_RANKED}))": "The sales of a shop, product or person are the sum of its rows: "
    "df.groupby(key)[amount].sum().",
    r"(?:share|percentage|proportion) of|割合|比率": "The share of rows is (condition).mean(); that of an amount is "
    "its sum there over its whole sum.",
    r"\bbetween [\d$]": "s.between(low, high) tests a range, with both ends.",
    r"population (?:standard dev|variance)": "For a population, pass ddof=0: s.std(ddof=0).",
    r"z[- ]?score|zスコア": "z = (s - s.mean()) / s.std(); the outliers are s[z.abs() > limit].",
    r"\biqr\b|interquartile|四分位": "q1, q3 = s.quantile([0.25, 0.75]); the outliers are "
    "s[(s < q1 - 1.5 * (q3 - q1)) | (s > q3 + 1.5 * (q3 - q1))].",
    r"pearson.{0,30}correlation|correlation.*(?:p-value|signific)": "d = df[[a, b]].dropna(); "
    "r, p = stats.pearsonr(d[a], d[b]).",
    r"shapiro": "statistic, p = stats.shapiro(s.dropna()); s is normal if p > alpha.",
    r"kolmogorov": "p = stats.kstest(s, 'norm', args=(s.mean(), s.std())).pvalue, after s = s.dropna().",
    r"anderson": "t = stats.anderson(s.dropna()); s is normal at 5% if t.statistic < t.critical_values[2].",
    r"t[- ]test|anova|mann[- ]whitney|t検定": "Drop the missing values of each group before a test.",
    r"skewness|kurtosis|歪度|尖度": "Use s.skew() and s.kurt().",
    r"fourier|\bfft\b|spectrum|フーリエ": "With the time step dt = np.diff(t).mean(), the frequencies are "
    "np.fft.rfftfreq(len(x), dt) and the amplitudes np.abs(np.fft.rfft(x)).",
    r"(?:detect|find|count).{0,120}\bpeaks?\b|ピーク検出": "places, _ = scipy.signal.find_peaks(x, "
    "height=…, distance=…) gives row numbers.",
    r"(?:low|high|band)[- ]?pass": "scipy.signal.sosfiltfilt(scipy.signal.butter(4, cutoff, kind, fs=rate, "
    "output='sos'), x) filters a signal.",
    r"\brolling\b|moving (?:average|median)|移動平均": "Within groups: df['new'] = "
    "df.groupby(key)[column].transform(lambda s: s.rolling(n).mean()).",
    r"entropy|shannon|エントロピー": "Within groups: df.groupby(key)[counts].agg(lambda s: scipy.stats.entropy(s)).",
    r"curve[- ]fit|fit an? (?:exponential|logistic|gaussian)": "parameters, _ = scipy.optimize.curve_fit(f, x, y, p0).",
    r"\bfit\b.{0,30}\bline\b|linear fit": "slope, intercept = np.polyfit(x, y, 1). "
    "For a new y, x = (y - intercept) / slope.",
    r"interpolat|補間": "np.interp(new_x, x, y) interpolates; x must be sorted.",
    r"area under|integra(?:te|l)\b|積分": "np.trapezoid(y, x) is the area under a curve.",
    r"\bround\w* .{0,40}\b(?:down|up)\b(?! to \w+ decimal)"
    r"|切り(?:捨て|上げ)": "np.floor(s) rounds down, and np.ceil(s) up.",
    r"regression.*(?:p-value|signific)": "fit = sm.OLS(df[y], sm.add_constant(df[[a, b]]), missing='drop').fit() "
    "has fit.params[a], fit.pvalues[a] and fit.rsquared.",
    r"regression|classif(?:ier|ication)|\btrain(?:ing)? (?:set|data|a)|回帰": "Fill or drop missing values in the "
    "columns used before fitting, and encode text columns with pd.get_dummies.",
}
BY_DESCRIPTION = {
    "a list written as text": "For a column of lists: s.str.contains('item', regex=False) finds rows with an item; "
    "s == '[]' finds empty ones; s.str.strip('[]').str.split(', ').explode().loc[lambda x: x != ''] gives the items.",
    "Too large to load": "Use sql('SELECT …'), which returns a DataFrame.",
}


def choose_tips(question: str, description: str) -> list[str]:
    tips = [tip for words, tip in BY_DESCRIPTION.items() if words in description]
    tips += [tip for pattern, tip in BY_QUESTION.items() if re.search(pattern, question, re.I | re.S)]
    return tips[:MOST_TIPS]
