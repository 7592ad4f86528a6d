"""A jury that has reported, and a collaboration whose protocol waits for the Demo Skeptic."""

from arena.demo.panels.playing import CROWD, Play

AGES = ["Under 40", "40 to 64", "65 and over"]
REASONS = {
    "yes": "People can plan their lives with the result, and can refuse the test.",
    "no": "A positive result would frighten many who will never fall ill.",
}


def jury() -> None:
    sides = {"advocate_for": ["theorist"], "advocate_against": ["skeptic"]}
    play = Play(
        "citizen_jury",
        {"curator": ["expert"], **sides, "juror": CROWD},
        {key: AGES[n % 3] for n, key in enumerate(CROWD)},
        question="Should people without symptoms be offered a blood test for Alzheimer’s risk?",
        settings={"alternates": 1},
    )
    play.answer(
        "expert",
        brief="The test shows changes in the brain years before symptoms. Many people with those "
        "changes never fall ill, and no treatment has been shown to help before symptoms begin.",
    )
    play.sign("expert", "theorist", "skeptic")
    jurors = list(play.owing())
    for n, key in enumerate(jurors):
        play.answer(key, view=["yes", "yes", "no", "undecided"][n % 4])
    play.answer(
        "theorist", presentation="Adults may know their own risk, and trials need volunteers."
    )
    play.answer(
        "skeptic",
        presentation="A test with no treatment to follow it brings worry, and nothing else.",
    )
    play.answer(jurors[0], question="Could an insurer ask for the result?")
    play.finish(*jurors)
    play.answer("theorist", answers="That depends on the law, which can be changed.")
    play.answer(
        "skeptic", answers="Until it is changed, a result in your notes can count against you."
    )
    play.answer(jurors[1], remark="The answer on insurers has moved me.")
    play.finish(*jurors)
    for n, key in enumerate(jurors):
        vote = "yes" if n < 3 else "no"
        play.answer(key, vote=vote, reasons=REASONS[vote])
    play.answer(
        jurors[0],
        statement="Most of us say: not yet, outside research. Three would let adults choose.",
    )
    play.sign(*jurors)


def collaboration() -> None:
    play = Play(
        "adversarial_collaboration",
        {"side": ["theorist", "skeptic"], "methodologist": ["expert"]},
        question="Does a night without sleep impair memory itself, or only attention?",
    )
    play.answer(
        "theorist",
        position="==Lost sleep weakens the forming of memories, however well one attends.==",
        would_change="No loss of recall among words that were plainly attended to.",
    )
    play.answer(
        "skeptic",
        position="==Tired people have lapses, and forget what they never took in.==",
        would_change="A loss of recall that remains when lapses are left out.",
    )
    crux = "Recall falls even for words that were studied during no lapse"
    play.answer("skeptic", cruxes=[{"text": crux, "about": "A1"}])
    play.answer("theorist", cruxes=[{"crux": "C1"}])
    play.answer("theorist", ratings={"C1": {"likely": 80, "if_true": 95, "if_false": 25}})
    play.answer("skeptic", ratings={"C1": {"likely": 25, "if_true": 80, "if_false": 5}})
    play.answer("skeptic", cruxes=["Whether recall falls for words studied during no lapse"])
    play.sign("theorist", "skeptic")
    play.answer(
        "theorist",
        design="120 adults study word pairs, once rested and once after a night awake. An "
        "eye tracker marks lapses.",
        analysis="Compare next-day recall within each person, using only pairs studied during "
        "no lapse.",
        readings=[
            "A fall of five points or more favours memory",
            "A fall of under two favours attention",
        ],
    )
    play.sign("theorist")
