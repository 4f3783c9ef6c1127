import asyncio
import gc
import json
import traceback
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.cli import doctor
from app.service.places import server_places
from app.settings import Settings, read_settings
from tests.buckets import Azurite, Moto
from tests.conftest import SALES
from tests.servers import Server, free_port
from workbench.address import Address
from workbench.buckets import remote, stores
from workbench.buckets.copies import file_names
from workbench.buckets.location import Location, locate
from workbench.buckets.mirror import Mirror
from workbench.catalog.inputs import gather
from workbench.errors import DSStarError
from workbench.limits import Limits


@pytest.fixture(scope="module")
def azurite():
    server = Azurite()
    yield server
    server.close()


@pytest.fixture(scope="module")
def moto():
    server = Moto()
    yield server
    server.close()


@pytest.fixture(params=["azurite", "moto"])
def cloud(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def mirror(tmp_path):
    def mirror(cloud, where, variables=None, **limits):
        address = Address(where if "://" in where else f"{cloud.scheme}://{where}")
        return Mirror(address, tmp_path / "cache", Limits(**limits), variables or cloud.variables)

    return mirror


def contents(mirror):
    folder = asyncio.run(mirror.path())
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def refusal(mirror):
    with pytest.raises(DSStarError) as raised:
        asyncio.run(mirror.path())
    return raised.value


def test_a_prefix_is_a_folder_and_only_what_changed_is_fetched(cloud, mirror, tmp_path):
    objects = {"in/a.csv": "1", "in/2024/b.csv": "2", "in/gone.csv": "3", "in/2024/_SUCCESS": "", "input.csv": "4"}
    bucket = cloud.new(**objects)
    first = mirror(cloud, f"{bucket}/in")
    before = contents(first)
    assert before == {"a.csv": "1", "2024/b.csv": "2", "gone.csv": "3"}
    assert datetime.now(UTC) - first.as_of < timedelta(minutes=5)

    same = mirror(cloud, f"{bucket}/in/")
    assert contents(same) == before
    assert asyncio.run(same.version()) == asyncio.run(first.version())
    assert cloud.downloads(bucket) == 3

    cloud.put(bucket, "in/a.csv", "9")
    cloud.delete(bucket, "in/gone.csv")
    later = mirror(cloud, f"{bucket}/in")
    assert asyncio.run(later.version()) != asyncio.run(first.version())
    assert contents(later) == {"a.csv": "9", "2024/b.csv": "2"}
    assert cloud.downloads(bucket) == 4
    assert contents(first) == before, "a run that began earlier keeps its set"

    (asyncio.run(later.path()) / "a.csv").write_text("")
    assert contents(mirror(cloud, f"{bucket}/in")) == {"a.csv": "9", "2024/b.csv": "2"}, "a damaged copy is mended"

    del first, same, later
    gc.collect()
    cloud.put(bucket, "in/a.csv", "8")
    contents(mirror(cloud, f"{bucket}/in"))
    assert {path.read_text() for path in tmp_path.rglob("*") if path.is_file()} == {"", "8", "2"}

    one = mirror(cloud, f"{bucket}/input.csv")
    assert ((path := asyncio.run(one.path())).name, path.read_text()) == ("input.csv", "4")


def test_a_set_is_of_one_moment(cloud, mirror, monkeypatch):
    bucket = cloud.new(**{"a.csv": "old", "b.csv": "old", "c.csv": "old"})
    overtaken = mirror(cloud, bucket)
    listed = asyncio.run(overtaken.version())
    cloud.put(bucket, "b.csv", "new")
    cloud.delete(bucket, "c.csv")
    cloud.put(bucket, "d.csv", "new")
    assert contents(overtaken) == {"a.csv": "old", "b.csv": "new", "d.csv": "new"}
    assert listed != asyncio.run(overtaken.version()) == asyncio.run(mirror(cloud, bucket).version())

    async def at_once():
        runs = [mirror(cloud, bucket) for _ in range(5)]
        return set(await asyncio.gather(*(run.path() for run in runs)))

    cloud.put(bucket, "a.csv", "new")
    downloads = cloud.downloads(bucket)
    assert len(asyncio.run(at_once())) == 1
    assert cloud.downloads(bucket) == downloads + 1

    def list_then_write(self, listing=remote.Remote.list):
        objects = listing(self)
        cloud.put(bucket, "a.csv", str(datetime.now()))
        return objects

    cloud.put(bucket, "a.csv", "newer")
    monkeypatch.setattr(remote.Remote, "list", list_then_write)
    assert "kept changing while they were fetched, last 'a.csv'" in str(refusal(mirror(cloud, bucket)))


def test_a_listing_has_every_page(moto, mirror):
    bucket = moto.new(**{f"{'.old/' * (number < 1_000)}{number}.csv": "1" for number in range(1_002)})
    assert {name for name, text in contents(mirror(moto, bucket)).items() if text} == {"1000.csv", "1001.csv"}
    assert moto.downloads(bucket) == 2, "what a folder's reader skips is not fetched"
    assert refusal(mirror(moto, bucket, max_files=1_001)).message.code == "bucket-too-many"


def test_keys_that_are_no_safe_file_names(cloud, mirror, tmp_path):
    plain = ["売上 4月.csv", "a%20b#[1]+?.csv", "x/y.csv"]
    keys = [*plain, "x", "Case.csv", "case.csv", "長" * 100 + "1.csv", "長" * 100 + "2.csv"]
    bucket = cloud.new(**{f"in/{key}": key for key in keys}, **{"in/x/": "", "in/empty/": ""})
    found = contents(mirror(cloud, f"{bucket}/in"))
    assert sorted(found.values()) == sorted(keys)
    assert all(found[key] == key for key in plain)
    assert all(name.endswith(".csv") for name, key in found.items() if key != "x")

    cloud.put(bucket, "up/../../out.csv", "1")
    assert "has an object named 'up/../../out.csv'" in str(refusal(mirror(cloud, f"{bucket}/up")))
    assert not list(tmp_path.rglob("out.csv"))
    cloud.put(bucket, "odd/full/", "1")
    assert refusal(mirror(cloud, f"{bucket}/odd")).message.code == "bucket-not-served"


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sets(st.lists(st.sampled_from(["a", "A", "a.csv", "語" * 90 + ".gz", "b" * 255]), min_size=1).map("/".join)))
def test_any_keys_can_be_files_together(keys):
    names = [name.casefold() for name in file_names([remote.Object(key, key, 1, "") for key in sorted(keys)])]
    assert len(set(names)) == len(keys)
    assert all(len(step.encode()) <= 255 for name in names for step in name.split("/"))
    assert not any(other.startswith(f"{name}/") for name in names for other in names)


def test_errors_name_their_cause_and_an_old_copy_is_not_used(cloud, mirror, monkeypatch):
    bucket = cloud.new(**{"in/a.csv": "x" * 1_100_000})
    assert "no bucket or container named absent" in str(refusal(mirror(cloud, "absent/in")))
    assert refusal(mirror(cloud, f"{bucket}/i")).message.code == "bucket-empty"
    assert "holds 2 MB, and the limit is 1 MB" in str(refusal(mirror(cloud, bucket, max_bucket_mb=1)))
    assert cloud.downloads(bucket) == 0

    assert contents(mirror(cloud, bucket))
    monkeypatch.setitem(stores._RETRIES, "max_retries", 0)
    nobody = f"127.0.0.1:{free_port()}"
    away = {name: value.replace(cloud.url, f"http://{nobody}") for name, value in cloud.variables.items()}
    assert f"cannot be reached at {nobody}." in str(refusal(mirror(cloud, bucket, away)))


def test_azures_ways_to_sign_in_and_no_secret_in_an_error(azurite, mirror, monkeypatch):
    bucket, sas = azurite.new(**{"in/a.csv": "1"}), azurite.sas("rl")
    account = {"AZURE_STORAGE_ACCOUNT": azurite.account, "AZURE_STORAGE_ENDPOINT": azurite.endpoint}
    for where, variables in [
        (f"{bucket}/in", {**account, "AZURE_STORAGE_KEY": azurite.key}),
        (f"{bucket}/in", {**account, "AZURE_STORAGE_SAS_TOKEN": f"?{sas}"}),
        (f"{bucket}/in?{sas}", account),
        (f"abfss://{bucket}@tester.dfs.core.windows.net/in", azurite.variables),
        (f"https://tester.blob.core.windows.net/{bucket}/in?{sas}", account),
    ]:
        assert contents(mirror(azurite, where, variables)) == {"a.csv": "1"}

    monkeypatch.setitem(stores._RETRIES, "max_retries", 0)
    away = {**account, "AZURE_STORAGE_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    for code, signature, variables in [
        ("bucket-no-grant", azurite.sas("w"), account),
        ("bucket-sign-in-refused", azurite.sas(expiry="2020-01-01T00:00:00Z"), account),
        ("bucket-unreachable", sas, away),
    ]:
        error = refusal(mirror(azurite, f"{bucket}/in?{signature}", variables))
        assert error.message.code == code
        told = "".join(traceback.format_exception(error))
        assert "sig=" not in told
        assert parse_qs(signature)["sig"][0] not in told
    for key in ("d3Jvbmc=", "not base 64"):
        wrong = refusal(mirror(azurite, bucket, {**account, "AZURE_STORAGE_KEY": key}))
        assert wrong.message.code == "bucket-sign-in-refused"
    assert refusal(mirror(azurite, bucket, {"AZURE_STORAGE_KEY": azurite.key})).message.code == "bucket-no-account"


def test_a_bucket_is_a_path_and_a_servers_data_set(azurite, dsstar, environment, model, tmp_path):
    bucket, sas = azurite.new(**{"in/sales.csv": SALES}), azurite.sas("rl")
    address = f"az://{bucket}/in?{sas}"
    environment.update(AZURE_STORAGE_ACCOUNT=azurite.account, DSSTAR_DATA_FOLDERS=f"lake={address}")
    environment["AZURE_STORAGE_ENDPOINT"] = azurite.endpoint
    model.script("result = int(df['units'].sum())")
    run = json.loads(dsstar("ask", "How many units?", address, "--json", "--out", "out", "--save", "a.json").stdout)
    assert (run["value"], run["request"]["files"], bool(run["as_of"])) == (25, [f"az://{bucket}/in"], True)

    server = Server(environment, tmp_path)
    try:
        with server.caller() as caller:
            run = caller.ask(dataset="lake").json()
            replay = (
                f"/v1/analyses/{caller.post('/v1/analyses', json={'run': run['id'], 'name': 'U'}).json()['id']}/replay"
            )
            assert caller.get(replay).json()["value"] == 25
            azurite.put(bucket, "in/sales.csv", SALES + "East,Pen,5,1.5\n")
            assert caller.get(replay).json()["value"] == 30
            azurite.delete(bucket, "in/sales.csv")
            assert caller.get(replay).json()["detail"].startswith("lake has no files.")
    finally:
        server.kill()
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(b"sig=" in each for each in [*written, str(model.requests).encode()])


def test_doctor_tries_each_place(azurite, tmp_path):
    bucket = azurite.new(**{"in/a.csv": "1"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(*next(iter(azurite.variables.items())))
        chosen = Settings(_env_file=None, dsstar_home=tmp_path)
        said = asyncio.run(doctor._place(None, chosen, Address(f"az://{bucket}/in")))
    assert (str(said), azurite.downloads(bucket)) == (f"az://{bucket}/in can be listed and read. Objects: 1.", 1)


def test_the_servers_data_sets_are_named_without_their_secrets(tmp_path):
    def places(**named):
        found = server_places(Settings(_env_file=None, dsstar_home=tmp_path, **named))
        return [(owner, name, place.url) for owner, name, place in found]

    assert places(
        dsstar_data_folders="s3://b/logs, ann/x=az://c?sig=1", dsstar_databases="a=mysql://u:p,q@h/d, b=mssql://h/d"
    ) == [
        ("", "logs", "s3://b/logs"),
        ("ann", "x", "az://c?sig=1"),
        ("", "a", "mysql://u:p,q@h/d"),
        ("", "b", "mssql://h/d"),
    ]
    for setting in (
        {"dsstar_data_folders": "az://c/売上?sig=hidden"},
        {"dsstar_data_folders": "売上=az://c/x?sig=hidden"},
        {"dsstar_data_folders": "shop=postgresql://u:hidden@h/d"},
        {"dsstar_databases": "a=mysql://h/d,postgresql://u:hidden@h/d"},
    ):
        with pytest.raises(DSStarError) as raised:
            places(**setting)
        assert "hidden" not in str(raised.value)


def test_an_aws_profile_signs_in(moto, mirror, monkeypatch, tmp_path):
    keys = "aws_access_key_id = tester\naws_secret_access_key = secret"
    (tmp_path / "config").write_text(f"[profile work]\n{keys}\nregion = us-east-1\nendpoint_url = {moto.url}\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    bucket, endpoint = moto.new(**{"a.csv": "1"}), {"AWS_ENDPOINT_URL": moto.url}
    assert contents(mirror(moto, bucket, {"AWS_PROFILE": "work", **endpoint})) == {"a.csv": "1"}
    assert refusal(mirror(moto, bucket, {"AWS_PROFILE": "wrok", **endpoint})).message.code == "bucket-aws-not-signed-in"


def test_the_clouds_variables_may_stand_in_the_env_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("AZURE_STORAGE_ACCOUNT=a\nAWS_REGION=r\nOPENAI_API_KEY=k\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AWS_REGION", "first")
    assert read_settings().cloud_variables == {"AZURE_STORAGE_ACCOUNT": "a", "AWS_REGION": "first"}


def test_the_files_of_a_table_with_a_log_are_doubted(tmp_path):
    for name in ("delta/_delta_log/0.json", "delta/day=1/a.parquet", "delta2/b.parquet"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    doubted = [found.name for found in gather([tmp_path], Limits()) if any(note.doubt for note in found.notes)]
    assert doubted == ["delta/day=1/a.parquet"]


def test_addresses_as_people_paste_them():
    assert locate(Address("s3://b/x y/")) == Location("s3", "b", "x y")
    assert locate(Address("https://b.c.s3.eu-west-1.amazonaws.com/x%20y")) == Location(
        "s3", "b.c", "x y", region="eu-west-1"
    )
    assert locate(Address("abfss://c@acct.dfs.core.chinacloudapi.cn")) == Location(
        "azure", "c", "", "acct", "core.chinacloudapi.cn"
    )
    for url, code in [
        ("s3://", "bucket-address"),
        ("s3://KEY:hidden/too@b/x", "bucket-address"),
        ("az://c/../d", "bucket-address"),
        ("abfss://c@acct.example.com/x?sig=hidden", "bucket-address"),
        ("https://example.com/a.csv", "bucket-address"),
        ("s3://b/*.csv", "bucket-pattern"),
        ("s3://b/x?X-Amz-Signature=hidden", "bucket-options"),
    ]:
        with pytest.raises(DSStarError) as raised:
            locate(Address(url))
        assert raised.value.message.code == code
        assert "hidden" not in str(raised.value)
