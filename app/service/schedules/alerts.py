"""Sends alerts to the webhooks that the operator named, signed as Standard Webhooks are, until they are taken."""

import asyncio
import html
import json
import logging
import re
import time
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import httpx2
from standardwebhooks import Webhook

from app.service.places import NAME
from app.service.schedules.records import Delivery, Notice
from app.settings import Settings, reveal
from app.store import schedules
from app.store.database import Database
from app.store.schedules import Alert
from workbench.errors import SettingsError

TRY_SECONDS = 15
LONGEST_WAIT = 6 * 3600  # whatever Retry-After says
SLACK = ("hooks.slack.com", "hooks.slack-gov.com")
NO_TARGET = "no such target"
_ENTRY = re.compile(rf"(?:({NAME})/)?({NAME})=(https?://[^\s/?#]+\S*)")

log = logging.getLogger(__name__)


class Alerts:
    def __init__(self, settings: Settings, database: Database) -> None:
        """Raises `SettingsError`, which quotes no address: a webhook's address is its password."""
        self._limits, self._database = settings.limits, database
        self._targets = _targets(reveal(settings.dsstar_alert_targets) or "")
        self._signer = _signer(reveal(settings.dsstar_alert_secret)) if self._targets else None

    def targets(self, owner: str) -> dict[str, str]:
        """Those that this owner may use: for each name, the operator's own, with any owner before it."""
        named = {
            key.rpartition("/")[2]: key
            for key in sorted(self._targets, key=len)
            if key.rpartition("/")[0] in ("", owner)
        }
        return dict(sorted(named.items()))

    async def send_due(self) -> None:
        if due := await self._database.read(schedules.alerts_due, time.time()):
            async with httpx2.AsyncClient(timeout=None) as client:
                await asyncio.gather(*(self._try(client, alert) for alert in due))

    async def _try(self, client: httpx2.AsyncClient, alert: Alert) -> None:
        if not await self._database.write(schedules.take_alert, alert, time.time() + 2 * TRY_SECONDS):
            return
        outcome, least_wait = await self._post(client, alert)
        again = None
        if least_wait is not None and alert.tries + 1 < self._limits.alert_tries:
            again = time.time() + min(max(least_wait, self._limits.alert_retry_wait * 3**alert.tries), LONGEST_WAIT)
        if not outcome.startswith("2"):
            log.warning(
                "An alert was not taken", extra={"target": alert.target, "cause": outcome, "again": bool(again)}
            )
        await self._database.write(schedules.end_try, alert.id, outcome, again)

    async def _post(self, client: httpx2.AsyncClient, alert: Alert) -> tuple[str, float | None]:
        """The outcome; and, if another try may do better, the seconds that the target asks for until then."""
        if (address := self._targets.get(alert.target)) is None or self._signer is None:
            return NO_TARGET, None
        body = json.dumps(payload(Notice.model_validate_json(alert.body), address), ensure_ascii=False)
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": alert.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(alert.id, now, body),
        }
        try:
            # Streamed, so that the answer's body is never read.
            async with (
                asyncio.timeout(TRY_SECONDS),
                client.stream("POST", address, content=body, headers=headers) as got,
            ):
                status, asked = got.status_code, got.headers.get("Retry-After", "")
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            return type(error).__name__, 0
        is_passing = status in (408, 429) or status >= 500
        return str(status), (float(asked) if asked.isdecimal() else 0) if is_passing else None


def payload(notice: Notice, address: str) -> dict[str, Any]:
    """Slack takes `text`, and Teams an Adaptive Card. In neither can a cell become a link or a mention."""
    text = html.escape("\n".join([notice.title, *notice.lines]), quote=False)
    if urlsplit(address).hostname in SLACK:
        return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
    runs = [{"text": notice.title, "weight": "Bolder"}, *({"text": line} for line in notice.lines)]
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", **run}]} for run in runs],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "text": text, "attachments": [attachment], "dsstar": notice.model_dump(mode="json")}


def delivery(alert: Alert) -> Delivery:
    ended = "delivered" if alert.outcome.startswith("2") else "failed"
    status = "pending" if alert.due is not None else ended
    return Delivery.model_validate(
        {"target": alert.target.rpartition("/")[2], "status": status, "tries": alert.tries, "outcome": alert.outcome}
    )


def _targets(setting: str) -> dict[str, str]:
    targets = {}
    entries = re.split(r",\s*(?=[^,=]*=\s*https?:)|,\s+", setting.strip(", \n"))  # an address may have commas
    for number, entry in enumerate(filter(None, entries), 1):
        found = _ENTRY.fullmatch(entry.strip())
        if not found or (name := "/".join(filter(None, found.groups()[:2]))) in targets:
            raise SettingsError("schedule-targets-wrong", number=number)
        targets[name] = found[3]
    return targets


def _signer(secret: str | None) -> Webhook:
    try:
        if secret and len(secret) >= 24:
            return Webhook(secret if secret.startswith("whsec_") else secret.encode())
    except ValueError:
        pass
    raise SettingsError("schedule-no-secret")
