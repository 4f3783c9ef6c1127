"""Time zones as people write them."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

# Each region's abbreviations, with their hours from UTC. A column that has one offset keeps its clock times even
# where the abbreviation was meant for another region, as CST is in China.
_REGIONS: dict[str, dict[str, float]] = {
    "UTC": {"Z": 0, "UTC": 0},
    "Europe/London": {"GMT": 0, "BST": 1},
    "Europe/Lisbon": {"WET": 0, "WEST": 1},
    "Europe/Berlin": {"CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    "Europe/Athens": {"EET": 2, "EEST": 3},
    "Europe/Moscow": {"MSK": 3},
    "Africa/Johannesburg": {"SAST": 2},
    "America/Sao_Paulo": {"BRT": -3},
    "America/Halifax": {"AST": -4, "ADT": -3},
    "America/New_York": {"EST": -5, "EDT": -4},
    "America/Chicago": {"CST": -6, "CDT": -5},
    "America/Denver": {"MST": -7, "MDT": -6},
    "America/Los_Angeles": {"PST": -8, "PDT": -7},
    "America/Anchorage": {"AKST": -9, "AKDT": -8},
    "Pacific/Honolulu": {"HST": -10},
    "Asia/Kolkata": {"IST": 5.5},
    "Asia/Bangkok": {"ICT": 7, "WIB": 7},
    "Asia/Singapore": {"SGT": 8, "HKT": 8, "PHT": 8, "AWST": 8},
    "Asia/Tokyo": {"JST": 9, "KST": 9},
    "Australia/Adelaide": {"ACST": 9.5, "ACDT": 10.5},
    "Australia/Sydney": {"AEST": 10, "AEDT": 11},
    "Pacific/Auckland": {"NZST": 12, "NZDT": 13},
}
_HOURS = {name: hours for names in _REGIONS.values() for name, hours in names.items()}
_REGION_OF = {name: region for region, names in _REGIONS.items() for name in names}
_OFFSET = re.compile(r"([-+])(\d\d?):?(\d\d)?$")

ZONE = (
    r"(?:(?:GMT|UTC) ?[-+]\d|(?:GMT|UTC)? ?[-+](?:[01]\d|2[0-3]))(?::?[0-5]\d)?"
    rf"|{'|'.join(_HOURS)}|[A-Z][a-z]+(?:/[A-Z][A-Za-z_]+){{1,2}}"
)


def shift_of(zone: str, clock: datetime) -> timedelta:
    """How far a clock in `zone` is ahead of UTC. Raises `KeyError` for a region that does not exist."""
    if offset := _OFFSET.search(zone):
        sign, hours, minutes = offset.groups("0")
        return timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    if zone in _HOURS:
        return timedelta(hours=_HOURS[zone])
    return ZoneInfo(zone).utcoffset(clock) or timedelta()


def zone_name(zone: str) -> str:
    """The name under which Arrow knows it: `+09:00`, `UTC` or a region's."""
    if "/" in zone:
        return zone
    minutes = int(shift_of(zone, datetime.min).total_seconds()) // 60
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}" if minutes else "UTC"


def common_zone(zones: set[str]) -> str:
    """The zone in which all these times keep their clocks, as PST and PDT do in Los Angeles; else UTC."""
    for names in ({zone_name(zone) for zone in zones}, {_REGION_OF.get(zone, "UTC") for zone in zones}):
        if len(names) == 1:
            return names.pop()
    return "UTC"
