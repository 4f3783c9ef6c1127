"""Seeded, made-up measurements for the example suite."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

Tables = Iterator[tuple[str, pd.DataFrame]]


def signals(random: np.random.Generator) -> Tables:
    time = np.arange(2_000) / 250
    waves = 1.4 * np.sin(2 * np.pi * 17.5 * time) + 0.6 * np.sin(2 * np.pi * 48 * time)
    yield (
        "vibration/beam.csv",
        pd.DataFrame({"time_s": time, "acceleration": 9.81 + waves + random.normal(0, 0.5, 2_000)}),
    )

    time, beats = np.arange(6_000) / 100, np.cumsum(random.normal(0.82, 0.04, 72))
    pulse = np.exp(-(((time[:, None] - beats) / 0.08) ** 2)).sum(axis=1) + random.normal(0, 0.04, 6_000)
    yield "pulse/recording.csv", pd.DataFrame({"time_s": time, "ppg": pulse})

    log = pd.MultiIndex.from_product(
        [range(300), ["TC1", "TC2", "TC3", "TC4"]], names=["second", "thermocouple"]
    ).to_frame()
    heat = np.tile([610, 655, 580, 700], 300) * np.sin(np.pi * log["second"].to_numpy() / 330)
    log["temperature_c"] = 20 + heat + random.normal(0, 3, 1_200) + 400 * (random.random(1_200) < 0.03)
    yield "furnace/log.csv", log


def geography(random: np.random.Generator) -> Tables:
    places = {"latitude": random.uniform(33, 39, 80), "longitude": random.uniform(135, 141, 80)}
    names = [f"WS-{number:03}" for number in range(80)]
    yield (
        "stations/stations.csv",
        pd.DataFrame({"station": names, **places, "elevation_m": random.integers(2, 1_800, 80)}),
    )

    gauges = pd.DataFrame({"gauge_id": [f"G{n:02}" for n in range(12)], "basin": ["Alder", "Birch", "Cedar"] * 4})
    days = pd.date_range("2025-04-01", periods=120)
    rain = pd.MultiIndex.from_product([days, gauges["gauge_id"]], names=["date", "gauge_id"]).to_frame()
    fallen = random.gamma(0.6, np.tile([5, 8, 12], 480)).round(1)
    yield "rainfall/gauges.csv", gauges
    yield "rainfall/readings.csv", rain.assign(rain_mm=np.where(random.random(1_440) < 0.04, -999, fallen))

    centres = np.array([[-20.5, -70.4], [-23.4, -68.6], [-18.6, -72.5]])[random.choice(3, 600, p=[0.5, 0.3, 0.2])]
    quakes = pd.DataFrame(centres + random.normal(0, 0.45, (600, 2)), columns=["latitude", "longitude"])
    depth = 30 * (quakes["longitude"] + 74.5) + random.normal(0, 8, 600)
    yield "quakes/catalog.csv", quakes.assign(depth_km=depth, magnitude=(2 + random.exponential(1, 600)).round(1))


def chemistry(random: np.random.Generator) -> Tables:
    compounds = {"compound_id": [f"CPD{n:04}" for n in range(200)], "mol_weight": random.normal(440, 110, 200)}
    compounds |= {"logp": random.normal(3.8, 1.8, 200), "h_donors": random.poisson(3.5, 200)}
    yield "compounds/descriptors.csv", pd.DataFrame(compounds | {"h_acceptors": random.poisson(8, 200)})

    known = np.repeat([0, 5, 10, 20, 40, 80], 3)
    absorbance = 0.045 + 0.0112 * known + random.normal(0, 0.003, 18)
    yield "absorbance/standards.csv", pd.DataFrame({"concentration_um": known, "absorbance": absorbance})
    yield (
        "absorbance/unknowns.csv",
        pd.DataFrame({"sample": list("ABCDEFGH"), "absorbance": random.uniform(0.15, 0.85, 8)}),
    )

    celsius = np.arange(20, 85, 5)
    rate = 4e9 * np.exp(-54_000 / 8.314 / (celsius + 273.15)) * random.lognormal(0, 0.04, len(celsius))
    yield "kinetics/rates.csv", pd.DataFrame({"temperature_c": celsius, "rate_constant": rate})


def biology(random: np.random.Generator) -> Tables:
    species = ["clover", "daisy", "fescue", "plantain", "sorrel", "thistle", "vetch", "yarrow"]
    survey = pd.MultiIndex.from_product(
        [[f"P{n}" for n in range(1, 10)], species], names=["plot", "species"]
    ).to_frame()
    yield "meadow/survey.csv", survey.assign(individuals=random.negative_binomial(1, 0.06, 72)).query("individuals > 0")

    level, change = random.lognormal(5, 0.8, 300), np.where(random.random(300) < 0.06, 4, 1)
    counts = {f"control_{n}": random.poisson(level * depth) for n, depth in enumerate((1, 0.8, 1.1), 1)}
    counts |= {f"treated_{n}": random.poisson(level * change * depth) for n, depth in enumerate((2.1, 1.7, 2.4), 1)}
    yield "expression/counts.csv", pd.DataFrame({"gene": [f"gene{n:03}" for n in range(300)], **counts})

    dirty = random.random(60) < 0.12
    colonies = pd.array(np.r_[random.poisson(120, 30), random.normal(108, 22, 30).round()] + 150 * dirty, "Int64")
    colonies[[4, 41, 52]] = None
    plates = {"plate": range(1, 61), "group": np.repeat(["control", "treated"], 30), "colonies": colonies}
    yield "colonies/plates.csv", pd.DataFrame(plates | {"contaminated": np.where(dirty, "yes", "no")})

    wells = pd.MultiIndex.from_product(
        [range(25), ["wild", "mutA", "mutB"], [1, 2, 3]], names=["hour", "strain", "replicate"]
    ).to_frame()
    density = 1.2 / (1 + np.exp(-0.6 * (wells["hour"] - wells["strain"].map({"wild": 8, "mutA": 11, "mutB": 15}))))
    yield "growth/plate_reader.csv", wells.assign(od600=density + random.normal(0, 0.02, len(wells)))


def tables(seed: int) -> Tables:
    for field in (signals, geography, chemistry, biology):
        yield from field(np.random.default_rng(seed))
