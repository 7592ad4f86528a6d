"""What reading a mechanism or a record needs. Importing a module adds its fields or rules."""

from arena.arguments import audit
from arena.arguments.fields import nominations as nominations
from arena.arguments.fields import ratings as ratings
from arena.arguments.fields import score_links as score_links
from arena.arguments.rules import finding as finding
from arena.arguments.rules import ranking as ranking
from arena.arguments.rules import shift as shift
from arena.arguments.rules import shortlist as shortlist
from arena.arguments.rules import statuses as statuses
from arena.records.checking import RECORD_CHECKS

RECORD_CHECKS.add(audit.record_findings)
