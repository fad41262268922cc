"""Show or note a participant's consent to decoding inner speech."""

import argparse

from decoder.errors import SaysoError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("participant", metavar="ID")
    parser.add_argument("--inner-speech", choices=("given", "withdrawn"), help="what they have decided")
    parser.add_argument("--by", default="", metavar="NAME", help="who notes it")


def run(args: argparse.Namespace) -> None:
    from app.store.consent import consents, record_consent
    from app.store.queries import participants

    if args.inner_speech == "withdrawn" and args.participant not in participants():
        raise SaysoError(f"There is no participant {args.participant[:40]!r}; check the ID and its capitals.")
    if args.inner_speech:
        record_consent(args.participant, given=args.inner_speech == "given", noted_by=args.by)
    print(
        "\n".join(map(str, consents(args.participant))) or "No consent to decoding inner speech is on record."
    )
