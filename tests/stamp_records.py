"""Brings the committed records to format 4, as made by method 1 of the released code.

Each of them filled its table at commit bac5c4c.
"""

from dataclasses import replace

from reproduce.runs.identity.settings import checksum
from reproduce.runs.stored.records import Records
from tests.helpers import ROOT

for path in ROOT.glob("results/**/records/*.json"):
    records = Records(path.parents[1])
    record = replace(records.read(path.stem), code={})
    records.write(path.stem, replace(record, checksum=checksum(path.stem, record)))
