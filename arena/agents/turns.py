"""An agent's turn: it searches, reads, and answers through the same actions as a person."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

from arena.agents import grounding, prompts, waking
from arena.agents.conversation import MOST_REPAIRS, Conversation, needs_of
from arena.agents.models import Work
from arena.agents.research import Findings, Research
from arena.base.refusals import Refusal
from arena.base.transactions import all_or_nothing
from arena.engine import Access, Phase, answering, hooks, spec
from arena.reading.history import open_arena

MOST_SEARCHES = 4


def prepared(work: Work, access: Access) -> tuple[Research, list[dict[str, Any]]]:
    """With what it is shown before it is asked: the arena's sources, and a first search."""
    research, phase = Research(access), access.procedure.phase(work.stage.phase)
    cited = research.already_cited() if phase.citations_field or access.procedure.replies else []
    shown = [{"already cited": cited}] if cited else []
    if grounding.brings_evidence(phase) and not phase.freeze:
        for findings in research.opening(contrary=research.opposes):
            waking.note_step(work, findings)
            shown.append(findings.for_the_model())
    return research, shown


def _tasks(phase: Phase) -> list[str]:
    kinds = {field.type for field in phase.fields}
    tasks = {
        "citing": grounding.brings_evidence(phase),
        "weighing": bool(kinds & {"rubric", "appraisals"}),
        "cruxes": bool(kinds & {"nominations", "crux_ratings"}),
    }
    return [task for task, is_asked in tasks.items() if is_asked]


class AgentTurn:
    def __init__(
        self,
        work: Work,
        access: Access,
        reading: tuple[Research, list[dict[str, Any]]],
        goes_on: Callable[[], bool],
    ) -> None:
        self.work, self.access, (self.research, shown) = work, access, reading
        self.phase = access.procedure.phase(work.stage.phase)
        self.looked_for: list[tuple[str, Any]] = []
        self.may_look, self.was_sent_back, self.was_warned = True, False, False
        self.prompt = prompts.prompt_for(access, shown if self.phase.citations_field else [])
        task = f"{self.prompt.task}\n\n{prompts.shape_of(self._replies())}"
        self.conversation = Conversation(
            work, needs_of(access, *_tasks(self.phase)), self.prompt.data, task, goes_on
        )
        self.who: dict[str, Any] = {
            "actor": work.agent.account,
            "arena": access.arena,
            "phase": self.phase.key,
        }

    def run(self) -> None:
        self.conversation.hold(self._replies, self._act_on)

    def _replies(self) -> dict[str, Any]:
        passages = self.research.passages
        replies = dict(self.prompt.replies)
        if "answer" in replies:
            replies["answer"] = prompts.answer_schema(self.access, self.prompt.item, passages)
        if self.prompt.may_search and self.may_look:
            replies["search"] = prompts.SEARCH
            replies |= {"read": prompts.read_schema(passages)} if passages else {}
        return replies

    def _act_on(self, kind: str, given: Any) -> str | None:
        if kind in ("search", "read"):
            return self._look(kind, given if isinstance(given, dict) else {})
        if kind == "answer":
            self._answer(given)
        elif kind == "decline":
            answering.decline(reason=str(given), **self.who)
        elif kind == "sign" and given is True:
            answering.sign(edition=self.prompt.edition, **self.who)
        elif kind != "pass":
            raise Refusal("invalid", "To sign, give true. Otherwise decline, with your reason.")
        return None

    def _look(self, kind: str, asked: dict[str, Any]) -> str:
        """A model that repeats itself would go on doing so, and pay for the same passages again."""
        if (kind, asked) in self.looked_for:
            self.may_look = False
            return "You have already been shown that. Now answer."
        findings = self._findings(kind, asked)
        waking.note_step(self.work, findings)
        self.looked_for.append((kind, asked))
        self.may_look = len(self.looked_for) < MOST_SEARCHES
        then = "Look further, or answer." if self.may_look else "That was your last. Now answer."
        return f"{prompts.as_data(findings.for_the_model())}\nYou may cite these too. {then}"

    def _findings(self, kind: str, asked: dict[str, Any]) -> Findings:
        if kind == "search":
            if not isinstance(asked.get("words"), str):
                raise Refusal("invalid", "A search has `words`.")
            return self.research.search(asked["words"], contrary=asked.get("contrary") is True)
        if not any(one.ref == asked.get("ref") for one in self.research.passages.values()):
            raise Refusal("invalid", "Read a source of which you have been shown a passage.")
        return self.research.read(asked["ref"], str(asked.get("about", "")))

    def _answer(self, given: Any) -> None:
        stage = self.work.stage
        access = open_arena(self.work.agent.account, stage.arena_id)
        access.require(access.turns.why_not_answer(self.phase, stage.round))
        answers = self._grounded(access, self._by_item(given))
        cleaned = answering.validate(access, self.phase, answers)
        cited = [c for one in cleaned.values() for c in spec.citations_in(self.phase.fields, one)]
        loose = [c.ref for c in cited if not all(check.is_found for check in c.checks)]
        if loose and not self.was_sent_back:  # If it stays, the page says that it was not found.
            self.was_sent_back = True
            faults = dict.fromkeys(loose, "The checker did not find what you quote of it.")
            raise Refusal("invalid", "It is not grounded.", faults)
        self._warn_once(cleaned.values())
        self._hand_in(answers)

    def _hand_in(self, answers: answering.Answers) -> None:
        """Two steps commit as one, or a worker that died between them would answer again."""
        phase, round, edition = self.phase, self.work.stage.round, self.prompt.edition
        finishes = phase.answers == "repeatable" and not phase.is_ongoing
        refused = None
        with all_or_nothing() if phase.is_joint or finishes else nullcontext():
            answering.submit(given=answers, round=round, edition=edition, **self.who)
            try:
                if phase.is_joint:
                    answering.sign(edition=edition + 1, **self.who)
                elif finishes:
                    answering.finish(round=round, **self.who)
            except Refusal as refusal:  # The answer stands even so: it may have closed the phase.
                refused = refusal
        if refused:
            raise refused

    def _warn_once(self, answers: Iterable[spec.Values]) -> None:
        """As a person is warned, of a probability of 0.8 that may have been meant as 80%."""
        doubts = {
            field.key: doubt
            for values in answers
            for field in self.phase.fields
            if field.is_score and values.get(field.key) is not None
            if (doubt := field.warning(values[field.key]))
        }
        if doubts and not (self.was_warned or self.conversation.repairs == MOST_REPAIRS):
            self.was_warned = True
            raise Refusal(
                "invalid", "", {key: f"{said} Else keep it." for key, said in doubts.items()}
            )

    def _grounded(self, access: Access, answers: answering.Answers) -> answering.Answers:
        """What is not grounded is sent back once. After that it is marked as unsupported."""
        if not grounding.brings_evidence(self.phase):
            return answers
        test, strict = hooks.quotation_test(access), not self.was_sent_back
        try:
            return {
                item: grounding.Grounding(self.research.passages, test, strict=strict).answer(
                    self.phase, values
                )
                if prompts.cites(access, item)
                else values
                for item, values in answers.items()
            }
        except Refusal as refusal:
            self.was_sent_back |= bool(refusal.message)
            raise

    def _by_item(self, given: Any) -> answering.Answers:
        if not isinstance(given, dict):
            raise Refusal("invalid", "An answer is an object.")
        if not self.phase.is_packed:
            return {self.prompt.item: given}
        parts = {
            str(number or "whole"): number for number in self.access.turns.asked_items(self.phase)
        }
        if given.keys() - parts.keys() or not all(isinstance(v, dict) for v in given.values()):
            raise Refusal("invalid", f"Give an object for each of: {', '.join(parts)}.")
        return {parts[name]: values for name, values in given.items()}
