"""`convert --heads ud` against the dependencies that come with the trees."""

from argparse import Namespace

from harness import GUM, GUM_UD, Lab, print_table

OPTIONS = {"with": [], "without": ["--strip-functions"]}


def ud(lab: Lab, arguments: Namespace) -> None:
    rows = []
    for name, options in OPTIONS.items():
        scores = lab.score(GUM_UD, lab.converted(lab.file(GUM, "test"), "--heads", "ud", *options))
        rows.append([name, scores["UPOS"], scores["UAS"], scores["LAS"]])
    print_table(["Function tags", "UPOS", "UAS", "LAS"], rows)
