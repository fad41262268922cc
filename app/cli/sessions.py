"""List the logged sessions, oldest first."""

import argparse
import json
from dataclasses import asdict
from typing import Any


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--utterances", action="store_true", help="include what was decoded")


def run(args: argparse.Namespace) -> None:
    from app.store import queries

    sessions = queries.sessions()
    said = {session.id: queries.utterances(session.id) for session in sessions if args.utterances}
    if args.json:
        rows: list[dict[str, Any]] = [
            asdict(session) | {"started": session.started.isoformat()} for session in sessions
        ]
        if args.utterances:
            for row, utterances in zip(rows, said.values(), strict=True):
                row["utterances"] = [asdict(utterance) for utterance in utterances]
        print(json.dumps(rows, indent=2, ensure_ascii=False, default=str))
        return
    if not sessions:
        print("No sessions have been logged.")
    for session in sessions:
        print(
            f"{session.id:>4}  {session.started.astimezone():%Y-%m-%d %H:%M}  {session.participant:<10}"
            f"{session.recorded_s:>9.1f} s  {session.state:<11}  {session.source}"
        )
        for utterance in said.get(session.id, ()):
            print(f"{'':6}{utterance.corrected or utterance.confirmed or utterance.decoded or '(withheld)'}")
