# The tasks of the example suite, written by a model for dsstar. `build.py` lays them out as ScienceAgentBench does.
# `gold` finds its data with read(name), and its output's path in OUT. `wrong` is one change that makes it wrong.
# `check` names how an output is compared with the gold one: numbers, table, set or figure.

- name: vibration_frequency
  domain: Signals
  folder: vibration
  output: vibration_frequency.json
  task: >-
    A sensor recorded the vibration of a beam at a constant sampling rate. Remove the mean from the acceleration, and find
    the dominant frequency in hertz with a Fourier transform. Save it to "{output}", with the key "frequency_hz".
  knowledge: The sampling interval is the difference between consecutive times. The dominant frequency has the largest FFT magnitude.
  steps: [Subtracts the mean and takes the sampling interval from the times, Takes the frequency of the largest FFT magnitude]
  check: numbers
  gold: |
    beam = read("beam.csv")
    signal = beam["acceleration"] - beam["acceleration"].mean()
    frequencies = np.fft.rfftfreq(len(beam), beam["time_s"].diff().median())
    Path(OUT).write_text(json.dumps({"frequency_hz": frequencies[np.abs(np.fft.rfft(signal)).argmax()]}))
  wrong: ['beam["time_s"].diff().median()', "1"]

- name: pulse_rate
  domain: Signals
  folder: pulse
  output: pulse_rate.json
  task: >-
    Detect the heartbeats in the pulse recording, which is sampled at 100 Hz. A beat is a peak above 0.6 that is at least
    40 samples from the next. Save the number of beats, and the mean time between beats in seconds, to "{output}", with
    the keys "beats" and "mean_interval_s".
  knowledge: scipy.signal.find_peaks takes a height and a distance in samples.
  steps: [Finds peaks with the given height and distance, Averages the intervals between peaks in seconds]
  check: numbers
  gold: |
    from scipy.signal import find_peaks
    peaks, _ = find_peaks(read("recording.csv")["ppg"], height=0.6, distance=40)
    Path(OUT).write_text(json.dumps({"beats": len(peaks), "mean_interval_s": np.diff(peaks).mean() / 100}))
  wrong: [", distance=40", ""]

- name: smoothed_extremes
  domain: Signals
  folder: furnace
  output: smoothed_extremes.csv
  task: >-
    Smooth the temperature of each thermocouple with a rolling median of 5 readings, in order of time, to remove spikes.
    Save the highest smoothed temperature of each to "{output}", with the columns "thermocouple" and "peak_c".
  knowledge: A rolling window must not run across two thermocouples.
  steps: [Sorts by time and smooths each thermocouple on its own, Takes each one's maximum]
  check: table
  gold: |
    log = read("log.csv").sort_values("second")
    peaks = log.groupby("thermocouple")["temperature_c"].apply(lambda readings: readings.rolling(5).median().max())
    peaks.rename("peak_c").reset_index().to_csv(OUT, index=False)
  wrong: ["median()", "mean()"]

- name: stations_in_range
  domain: Geography
  folder: stations
  output: stations_in_range.csv
  task: >-
    Find the weather stations within 150 km of the point at latitude 36.0 and longitude 138.0, by great-circle distance on
    a sphere of radius 6371 km. Save their names to "{output}", with the column "station".
  knowledge: The haversine formula gives the great-circle distance. It takes angles in radians.
  steps: [Converts the coordinates to radians, Computes the great-circle distances and keeps those within 150 km]
  check: set
  gold: |
    stations = read("stations.csv")
    lat, lon = np.radians(stations["latitude"]), np.radians(stations["longitude"])
    lat0, lon0 = np.radians([36.0, 138.0])
    h = np.sin((lat - lat0) / 2) ** 2 + np.cos(lat) * np.cos(lat0) * np.sin((lon - lon0) / 2) ** 2
    stations.loc[2 * 6371 * np.arcsin(np.sqrt(h)) <= 150, ["station"]].to_csv(OUT, index=False)
  wrong: ["2 * 6371", "6371"]

- name: regional_rainfall
  domain: Geography
  folder: rainfall
  output: regional_rainfall.csv
  task: >-
    Compute the mean daily rainfall of each river basin. A reading of -999 means that the gauge was down, and must be left
    out. Save the result to "{output}", with the columns "basin" and "mean_rain_mm".
  knowledge: The table of gauges gives the basin of each gauge.
  steps: [Leaves out the readings of -999 and joins the gauges' basins, Averages by basin]
  check: table
  gold: |
    rain = read("readings.csv").merge(read("gauges.csv"), on="gauge_id")
    rain = rain[rain["rain_mm"] != -999]
    rain.groupby("basin")["rain_mm"].mean().rename("mean_rain_mm").reset_index().to_csv(OUT, index=False)
  wrong: ["!= -999", "!= 999"]

- name: quake_hotspot
  domain: Geography
  folder: quakes
  output: quake_hotspot.json
  task: >-
    Put the earthquakes of magnitude 3 or more into cells of one degree, by rounding latitude and longitude down. Find the
    cell with the most. Save it to "{output}", with the keys "latitude", "longitude" and "count".
  knowledge: Rounding down is the floor, also for negative coordinates.
  steps: [Filters by magnitude and takes the floor of each coordinate, Counts by cell and takes the largest]
  check: numbers
  gold: |
    quakes = read("catalog.csv").query("magnitude >= 3")
    cells = np.floor(quakes[["latitude", "longitude"]]).value_counts()
    Path(OUT).write_text(json.dumps(dict(zip(["latitude", "longitude", "count"], [*cells.index[0], int(cells.iloc[0])]))))
  wrong: ["np.floor", "np.trunc"]

- name: drug_like
  domain: Chemistry
  folder: compounds
  output: drug_like.csv
  task: >-
    Screen the compounds with Lipinski's rule of five: a molecular weight of at most 500, a logP of at most 5, at most 5
    hydrogen-bond donors and at most 10 acceptors. Keep those that break no more than one rule. Save their IDs to
    "{output}", with the column "compound_id".
  knowledge: Count the broken rules of each compound, and keep those with 0 or 1.
  steps: [Tests all four rules, Keeps the compounds with at most one violation]
  check: set
  gold: |
    table = read("descriptors.csv")
    broken = (table[["mol_weight", "logp", "h_donors", "h_acceptors"]] > [500, 5, 5, 10]).sum(axis=1)
    table.loc[broken <= 1, ["compound_id"]].to_csv(OUT, index=False)
  wrong: ["broken <= 1", "broken == 0"]

- name: calibration
  domain: Chemistry
  folder: absorbance
  output: calibration.csv
  task: >-
    Fit a straight calibration line of absorbance against concentration to the standards, and use it to estimate the
    concentration of each unknown sample. Save the estimates to "{output}", with the columns "sample" and "concentration".
  knowledge: By the Beer-Lambert law, concentration = (absorbance - intercept) / slope.
  steps: [Fits absorbance against concentration to the standards, Inverts the line for the unknowns]
  check: table
  gold: |
    standards, unknowns = read("standards.csv"), read("unknowns.csv")
    slope, intercept = np.polyfit(standards["concentration_um"], standards["absorbance"], 1)
    unknowns["concentration"] = (unknowns["absorbance"] - intercept) / slope
    unknowns[["sample", "concentration"]].to_csv(OUT, index=False)
  wrong: [" - intercept", ""]

- name: activation_energy
  domain: Chemistry
  folder: kinetics
  output: activation_energy.json
  task: >-
    Estimate the activation energy of the reaction in kJ/mol, from a linear fit of the logarithm of the rate constant
    against the inverse of the absolute temperature. Use R = 8.314 J/(mol K). Save it to "{output}", with the key
    "activation_energy_kj".
  knowledge: By Arrhenius' equation the slope is -Ea / R. Kelvin is Celsius plus 273.15.
  steps: [Converts to kelvin and takes the logarithm of the rate, Gets the energy in kJ/mol from the slope]
  check: numbers
  gold: |
    rates = read("rates.csv")
    slope = np.polyfit(1 / (rates["temperature_c"] + 273.15), np.log(rates["rate_constant"]), 1)[0]
    Path(OUT).write_text(json.dumps({"activation_energy_kj": -slope * 8.314 / 1000}))
  wrong: [" + 273.15", ""]

- name: plot_diversity
  domain: Biology
  folder: meadow
  output: plot_diversity.csv
  task: >-
    Compute the Shannon diversity index of each plot, with the natural logarithm, from the counts of its species. Save it
    to "{output}", with the columns "plot" and "shannon".
  knowledge: The index is -sum(p ln p), where p is each species' share of the plot's individuals.
  steps: [Turns counts into shares within each plot, Sums -p ln p for each plot]
  check: table
  gold: |
    from scipy.stats import entropy
    index = read("survey.csv").groupby("plot")["individuals"].apply(lambda counts: entropy(counts))
    index.rename("shannon").reset_index().to_csv(OUT, index=False)
  wrong: ["entropy(counts)", "entropy(counts, base=2)"]

- name: induced_genes
  domain: Biology
  folder: expression
  output: induced_genes.csv
  task: >-
    Scale the read counts of each sample to counts per million. Find the genes whose mean over the treated samples is more
    than twice their mean over the control samples. Save them to "{output}", with the column "gene".
  knowledge: Counts per million are a sample's counts divided by that sample's total, times a million.
  steps: [Scales each sample by its own total, Compares the means of the two groups]
  check: set
  gold: |
    counts = read("counts.csv").set_index("gene")
    cpm = counts / counts.sum() * 1e6
    induced = cpm.filter(like="treated").mean(axis=1) > 2 * cpm.filter(like="control").mean(axis=1)
    induced[induced].reset_index()[["gene"]].to_csv(OUT, index=False)
  wrong: [" / counts.sum()", ""]

- name: colony_test
  domain: Biology
  folder: colonies
  output: colony_test.json
  task: >-
    Test whether the antibiotic changes the number of colonies, with Welch's t-test of the treated plates against the
    control plates. Leave out contaminated plates, and those that were not counted. Save the p-value and the number of
    plates used to "{output}", with the keys "p_value" and "plates".
  knowledge: Welch's test does not assume equal variances.
  steps: [Leaves out contaminated and uncounted plates, Runs a t-test with unequal variances]
  check: numbers
  gold: |
    from scipy.stats import ttest_ind
    plates = read("plates.csv").query("contaminated == 'no'").dropna(subset="colonies")
    test = ttest_ind(*(group for _, group in plates.groupby("group")["colonies"]), equal_var=False)
    Path(OUT).write_text(json.dumps({"p_value": test.pvalue, "plates": len(plates)}))
  wrong: [".query(\"contaminated == 'no'\")", ""]

- name: growth_curves
  domain: Biology
  folder: growth
  output: growth_curves.png
  task: >-
    Draw the mean optical density of each strain over time, as one line a strain, with a legend. Save the figure as
    "{output}".
  knowledge: Average the replicates at each hour first.
  steps: [Averages the replicates by strain and hour, Draws a line for each strain]
  check: figure
  gold: |
    curves = read("plate_reader.csv").pivot_table("od600", "hour", "strain", "mean")
    curves.plot(ylabel="Optical density", title="Growth by strain").figure.savefig(OUT)
  wrong: ['"mean"', '"count"']

- name: quake_map
  domain: Geography
  folder: quakes
  output: quake_map.png
  task: >-
    Draw the earthquakes as a scatter plot of latitude against longitude, coloured by depth, with a colour bar. Save the
    figure as "{output}".
  knowledge: Longitude goes on the horizontal axis.
  steps: [Uses every earthquake, Draws latitude against longitude with depth as the colour]
  check: figure
  gold: |
    read("catalog.csv").plot.scatter("longitude", "latitude", c="depth_km", colormap="viridis").figure.savefig(OUT)
  wrong: ['"latitude"', '"magnitude"']
