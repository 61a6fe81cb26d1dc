"""`make trim`: takes out of the committed records the options that no committed table reads.

Every record keeps each question's score. The case study's keep all that they have. An ensemble's
members keep one option for a question on which they all agree, which gives the same vote.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from reproduce.runs.stored.records import Records, pack
from reproduce.tables.cells import vote
from reproduce.tables.table_files import tables_in
from tests.helpers import ROOT

FOLDERS = [ROOT / "results/rebuilt", ROOT / "results/expected/demo"]


def trimmed(folder):
    """Each record that changes, by its run."""
    records, whole, ensembles = Records(folder), set(), defaultdict(set)
    for table in tables_in(folder).values():
        for cell in (cell for cell in table.cells if cell.runs):
            if table.kind == "case":
                whole |= {(run, cell.set) for run in cell.runs}
            for run in cell.runs if cell.ensemble else ():
                ensembles[run, cell.set] |= set(cell.runs)
    changed = {}
    for path in sorted(records.records_folder.glob("*.json")):
        run, record = path.stem, records.read(path.stem)
        sets = {}
        for digest, scores in record.sets.items():
            if (run, digest) in whole or scores.voters:
                sets[digest] = scores
            elif (run, digest) in ensembles:
                sets[digest] = _for_voting(records, run, digest, sorted(ensembles[run, digest]))
            else:
                sets[digest] = replace(scores, answers=None, options=None, probabilities=None)
        if sets != record.sets:
            changed[run] = replace(record, sets=sets)
    return changed


def _for_voting(records, run, digest, voters):
    members = [records.evaluation(one, digest) for one in voters]
    agreed = np.ones(len(members[0].scores), bool)
    for member in members:
        is_alone = member.probabilities[:, 0] > member.probabilities[:, 1]
        agreed &= is_alone & (member.options[:, 0] == members[0].options[:, 0])

    def cut(member):
        options, probabilities = member.options.copy(), member.probabilities.copy()
        options[agreed, 1:], probabilities[agreed, 1:] = -1, 0
        return replace(member, options=options, probabilities=probabilities)

    assert (vote([*map(cut, members)]) == vote(members)).all()
    own = cut(records.evaluation(run, digest))
    packed = {"options": pack(own.options, "<i2"), "probabilities": pack(own.probabilities, "<f2")}
    return replace(records.read(run).sets[digest], voters=voters, **packed)


def main(folders=FOLDERS):
    for folder in folders:
        for run, record in trimmed(folder).items():
            Records(folder).write(run, record)


if __name__ == "__main__":
    main()
