from benchmarks.judges.models import Run
from tests.judges.cast import Contest
from tests.providers import DECLINED


def test_a_refusal_leaves_one_entry_unscored_and_the_judge_up(bench, people):
    Contest(people).enter().enter().close()
    bench.troubles["process"] = [DECLINED]
    bench.work()

    assert "declined to mark it" in Run.objects.get(status="unscored").why
    assert Run.objects.get(status="judged") and bench.judge("process").down_since is None


def test_a_judge_is_not_asked_again_before_its_provider_allows(bench, people):
    contest = Contest(people).enter().close()
    bench.troubles["process"] = [(429, {"error": {"message": "Slow."}}, {"Retry-After": "100"})]
    bench.work()
    bench.work(seconds=90)
    assert not bench.heard["process"]
    bench.work(seconds=10)
    assert contest.run().status == "judged"
