from arena.knowledge.models.artifacts import (
    About,
    Artifact,
    ArtifactLink,
    ArtifactVersion,
    Replication,
)
from arena.knowledge.models.hypotheses import (
    SHARED,
    Edge,
    FindingBasis,
    Hypothesis,
    Inquiry,
    Step,
    Tier,
)
from arena.knowledge.models.names import NameMerge
from arena.knowledge.models.relations import ArenaSubject, Follower, HypothesisRelation
from arena.knowledge.models.sharing import Shared
from arena.knowledge.models.sources import Alert, Cited
