"""Each module reads one part of a brief. None needs a model."""

from arena.briefs.queries.brief import QuestionBrief, brief_of, in_short

__all__ = ["QuestionBrief", "brief_of", "in_short"]
