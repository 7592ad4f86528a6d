from benchmarks.skills.models.benchmarks import Attempt, Benchmark, Checkpoint
from benchmarks.skills.models.gold import Exposure, GoldSet, Task
from benchmarks.skills.models.skills import (
    CYCLE,
    BenchmarkAllowance,
    Change,
    CreditPolicy,
    Dividend,
    Load,
    Skill,
    SkillVersion,
    Use,
)
