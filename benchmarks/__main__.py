"""python -m benchmarks --corpora FOLDER [SUITE...] prints the tables of docs/benchmarks.md."""

import argparse
import pkgutil
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.harness import Corpora


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of Parquet corpora")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"default: all of {', '.join(names)}")
    arguments = parser.parse_args()
    for name in arguments.suites or names:
        suite = import_module(f"{suites.__name__}.{name}")
        title, _, method = suite.__doc__.strip().partition("\n")
        print(f"## {title.rstrip('.')}\n\n{method.strip()}\n")
        print("| Measure | Stylome | Baseline |\n|---|---|---|")
        for figure in suite.measure(Corpora(arguments.corpora)):
            print("|", " | ".join(astuple(figure)), "|", flush=True)
        print()


if __name__ == "__main__":
    main()
