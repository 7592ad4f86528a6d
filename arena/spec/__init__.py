"""The rules of a mechanism, as read from its file. Each arena keeps its own copy.

What is imported here is public: `arena.engine` hands this module on.
"""

from arena.spec.comparing import described
from arena.spec.fields.answers import ShownValue, citations_in, json_schema, show, show_packed
from arena.spec.fields.argument import (
    GONE,
    POINT_KINDS,
    Argument,
    joined,
    kind_name,
    point_in,
    unmarked,
)
from arena.spec.fields.attachments import Download, File
from arena.spec.fields.base import FIELD_TYPES, UNABLE, Dimension, Values, said_at
from arena.spec.fields.choice import Choice
from arena.spec.fields.citations import MOST_IN_A_CITATION, UNSUPPORTED, Citations, row_name
from arena.spec.fields.numbers import Measure, Number, number_within
from arena.spec.fields.rubric import Scores
from arena.spec.fields.shapes import Checkboxes, ShownAsList
from arena.spec.files import parse, read_file
from arena.spec.phases import MOST_ROUNDS, SHORTEST_SECONDS_IN_A_ROOM, Identity, Phase, Reveal
from arena.spec.policies import POLICIES
from arena.spec.replies import has_points
from arena.spec.roles import AUDIENCE, Role, RoleRef
from arena.spec.rules.ballots import BallotFigures
from arena.spec.rules.base import RULES, Answer, RuleInputs
from arena.spec.rules.positions import OwnPosition, Placing
from arena.spec.rules.quotations import ERASED, strings_in
from arena.spec.schema import Procedure, RubricSet
from arena.spec.tailoring import MOST_QUESTION
from arena.spec.terms import AppealTerms, LabTerms, LinkedSubject, Stakes, Terms
from arena.spec.voting import Voting, with_voting
