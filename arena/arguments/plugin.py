"""Where arguments plug in. Importing a module adds its fields, rules or reactions."""

from arena.arguments import audit, rehearsing
from arena.arguments import definitions as definitions
from arena.arguments import reactions as reactions
from arena.arguments.drawing import files
from arena.arguments.queries import awaiting, findings, measuring, offering
from arena.arguments.views import regions
from arena.engine import hooks, subjects
from arena.reading.reports import REPORT_SECTIONS
from arena.reading.waiting import REPLY_DUTIES
from arena.records.database import VERIFY_CHECKS
from arena.tools.rehearsal import AFTER_EACH_ANSWER
from arena.web.views.drawing import SHARED_REGIONS
from arena.web.views.viewer_regions import VIEWER_REGIONS

hooks.FIELD_STATES.add(offering.to_nominate, "nominations")
hooks.FIELD_STATES.add(offering.to_rate, "crux_ratings")
hooks.FIELD_STATES.add(findings.to_link, "score_links")
hooks.RULE_MEASUREMENTS.add(measuring.points_and_replies, "point_statuses")
hooks.RULE_MEASUREMENTS.add(measuring.out_of_the_running, "shortlist")
hooks.RULE_MEASUREMENTS.add(measuring.named_raters, "cruxes")
hooks.RULE_MEASUREMENTS.add(measuring.beliefs_named, "shift")
subjects.SUBJECT_KINDS.add(subjects.SubjectKind("Crux", "None", lambda *_: []), "crux")
SHARED_REGIONS.add(regions.shared_regions)
VIEWER_REGIONS.add(regions.viewer_regions)
REPORT_SECTIONS.add(files.report_sections)
REPLY_DUTIES.add(awaiting.duties)
VERIFY_CHECKS.add(audit.vote_findings)
AFTER_EACH_ANSWER.add(rehearsing.reply_after)
