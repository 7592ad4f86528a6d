"""The options by which a command is told which model to use."""

from argparse import ArgumentParser
from decimal import Decimal

# In dollars for a million tokens. The cap on spending goes by these until real prices are given.
ASSUMED_PRICES = (Decimal(5), Decimal(25))


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--provider", help="one of the CRUX_PROVIDER_ variables, if there are several"
    )
    parser.add_argument("--model", metavar="ID", help="its exact id, if the provider has several")
    assumed = "{} and {} are assumed, or 0 on this machine".format(*ASSUMED_PRICES)
    parser.add_argument(
        "--prices",
        nargs=2,
        type=float,
        metavar=("IN", "OUT"),
        help=f"dollars for a million tokens: {assumed}",
    )
    parser.add_argument("--max-tokens", type=int, default=4000, metavar="N", help="in one reply")
