"""Check the installation."""

import argparse
import json
from dataclasses import asdict

from decoder.errors import SaysoError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: argparse.Namespace) -> None:
    from app.checkup import Health, check_up

    findings = []
    for finding in check_up():
        findings.append(finding)
        if not args.json:
            print(f"{finding.health:<9}{finding.part:<14}{finding.detail}", flush=True)
    if args.json:
        print(json.dumps([asdict(finding) for finding in findings], indent=2))
    if failed := [finding.part for finding in findings if finding.health is Health.FAILED]:
        raise SaysoError(f"Sayso cannot run until these are put right: {', '.join(failed)}.")
