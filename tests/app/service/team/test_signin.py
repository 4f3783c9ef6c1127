import asyncio
import base64
import json
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import OctKey

from app.cli.doctor import _sign_in
from app.http.access import Access
from app.settings import Settings
from tests.app.service.team.conftest import SALES, answered, made, share
from tests.provider import CLIENT, TENANT, guid, new_key
from workbench.errors import DSStarError, SettingsError


def me(company, token):
    with company.caller(token) as caller:
        response = caller.get("/v1/me")
    return response.json() if response.is_success else (response.status_code, response.json()["detail"].split(".")[0])


def test_a_token_must_be_the_providers_for_us_and_in_time(company):
    entra, now = company.entra, int(time.time())
    head, claims, signature = entra.token("ada").split(".")
    unsigned = base64.urlsafe_b64encode(json.dumps({"alg": "none"}).encode()).decode().rstrip("=")
    valid = jwt.decode(entra.token("ada"), entra.key).claims
    forged = [
        f"{head}.{entra.token('ben').split('.')[1]}.{signature}",
        f"{unsigned}.{claims}.",
        jwt.encode({"alg": "HS256", "kid": entra.key.kid}, valid, OctKey.generate_key(256)),
        "a.b.c",
    ]
    malformed = (401, "The token is malformed, or was not signed by this server's provider")
    assert [me(company, token) for token in forged] == [malformed] * 4
    assert me(company, entra.token("ada", exp=now - 100)) == (401, "The token has expired")
    for claim, value in (("aud", "another"), ("iss", entra.url), ("exp", None), ("nbf", now + 100), ("sub", None)):
        refusal = (401, f"The token's `{claim}` is missing or wrong")
        assert me(company, entra.token("ada", **{claim: value})) == refusal

    first_version = entra.token("ada", ver="1.0", iss=entra.first_issuer, aud=f"api://{CLIENT}")
    assert me(company, first_version)["name"] == me(company, entra.token("ada"))["name"] == guid("ada")
    old, entra.key, entra.fetches = entra.key, new_key(), 0
    assert [me(company, entra.token("ada"))["display"] for _ in range(3)] == ["Ada"] * 3
    assert (entra.fetches, me(company, entra.token("ada", old))) == (1, malformed)


def test_a_person_is_their_subject_and_their_groups_are_those_of_their_newest_token(company, keys):
    entra, now = company.entra, int(time.time())
    dataset = made(keys.owner.upload(SALES))

    def role(token):
        return company.caller(token).get(f"/v1/datasets/{dataset}").json().get("role")

    assert share(keys.owner, f"datasets/{dataset}", guid("cy"))["pending"]
    assert role(entra.token("cy")) == role(entra.token("cy", preferred_username="married@example.com")) == "viewer"
    assert role(entra.token("heir", preferred_username="cy@example.com")) is None
    assert share(keys.owner, f"datasets/{dataset}", "Married@example.com", "editor")["name"] == guid("cy")
    assert role(entra.token("owner", oid="owner")) is None  # not the key of that name

    share(keys.owner, f"datasets/{dataset}", f"group:{guid('sales').upper()}")
    member = entra.token("di", groups=[guid("sales")], iat=now - 20)
    _, analysis, _ = answered(company.caller(member), dataset)
    token = company.caller(member).post(f"/v1/analyses/{analysis}/tokens").json()["token"]
    assert company.caller(token).get(f"/v1/analyses/{analysis}/replay").status_code == 200
    assert [role(entra.token("di", groups=[])), role(member)] == [None, None]
    assert company.caller(token).get(f"/v1/analyses/{analysis}/replay").status_code == 403

    assert me(company, entra.token("eve", roles=["Admins"]))["admin"]
    overage = me(company, entra.token("fay", _claim_names={"groups": "src1"}))
    assert (overage["groups"], "too many groups" in overage["notes"][0]) == ([], True)


def test_the_code_flow_has_pkce_and_trusts_only_its_own_cookie(company):
    with company.caller() as browser:
        began = browser.get("/auth/login", headers={"X-Forwarded-Proto": "https", "X-Forwarded-Host": "d.example.com"})
        asked = dict(parse_qsl(urlsplit(began.headers["location"]).query))
        assert (asked["code_challenge_method"], asked["client_id"]) == ("S256", CLIENT)
        assert asked["redirect_uri"] == "https://d.example.com/auth/callback"
        assert all(mark in began.headers["set-cookie"] for mark in ("__Host-", "HttpOnly", "Secure", "SameSite=lax"))
        browser.get("/auth/login")
        assert browser.get("/auth/callback", params={"code": "x", "state": asked["state"]}).headers["location"] == "/"
        assert "another window" in browser.get("/auth").json()["failure"]
        assert (browser.get("/auth").json()["failure"], browser.get("/v1/me").status_code) == (None, 401)


def test_the_doctor_asks_the_issuer(company):
    def examined(issuer):
        return str(asyncio.run(_sign_in(Settings(dsstar_oidc_issuer=issuer, dsstar_oidc_audience=CLIENT))))

    assert "Signing keys: 1." in examined(company.entra.issuer)
    with pytest.raises(DSStarError, match="not the provider's own name"):
        examined(f"{company.entra.url}/other")


@pytest.mark.parametrize(
    ("issuer", "audience", "cause"),
    [
        ("https://login.example.com/common/v2.0", CLIENT, "anyone with a Microsoft account"),
        (f"https://login.example.com/{TENANT}/v2.0", None, "needs DSSTAR_OIDC_AUDIENCE"),
        ("http://login.example.com", CLIENT, "Only loopback may use http"),
        (None, CLIENT, "must be the provider's https address"),
        ("https://id.example.com/.well-known/openid-configuration", CLIENT, r"Set it to https://id\.example\.com$"),
    ],
)
def test_unsafe_settings_are_refused(issuer, audience, cause):
    with pytest.raises(SettingsError, match=cause):
        Access(Settings(dsstar_oidc_issuer=issuer, dsstar_oidc_audience=audience))
