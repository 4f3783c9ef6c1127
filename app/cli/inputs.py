"""What several commands make of the same arguments."""

import argparse

from app.settings import Settings
from workbench.catalog.schema import ReadOptions


def read_options(args: argparse.Namespace, settings: Settings) -> ReadOptions:
    return settings.read_options(encoding=args.encoding, date_order=args.date_order, decimal=args.decimal)
