import re

from arena.process.models import Arena
from arena.records.database import findings
from arena.setup.actions.mechanisms import install
from tests.cast import PANEL_FILE, words


def test_a_mechanism_that_is_only_a_file_reaches_an_outcome_through_the_pages(people, signed_in):
    install(PANEL_FILE.read_text())
    facilitator, watcher = signed_in(people.chair), signed_in(people.spectator)
    raters = [people.theorist, people.skeptic, people.expert]
    assert "Rating panel" in words(facilitator.get("/arenas/new/"))
    form = {"question": "Which assay?", "audience": "members", "minutes": 60, "request_key": "k"}
    too_few = facilitator.post("/arenas/new/rating_panel/", form | {"items": "ELISA"})
    assert "Give exactly 3. There are 1." in words(too_few)
    url = facilitator.post("/arenas/new/rating_panel/", form | {"items": "ELISA\nPCR\nBlot"}).url

    for rater in map(signed_in, raters):
        seat = re.search(r'name="seat" value="(\w+)"', rater.get(url).content.decode())[1]
        rater.post(f"{url}seats/take/", {"seat": seat, "has_conflict": "no"})
    facilitator.post(f"{url}do/open/", {"override": "It is clear enough."})

    rounds = [[(9, 2, 5), (7, 3, 5), (1, 4, "unable")], [(8, 2, 5), (7, 3, 6), (6, 3, 4)]]
    pseudonyms = []
    for round, sheets in enumerate(rounds, 1):
        for rater, ratings in zip(map(signed_in, raters), sheets, strict=True):
            assert f"Round {round} says" not in words(watcher.get(url))
            assert "Your turn: Ratings" in words(rater.get(url))
            form = {f"item{n}-rating": rating for n, rating in enumerate(ratings, 1)}
            form |= {"item1-reason": f"Round {round} says so.", "_round": round, "_do": "submit"}
            rater.post(f"{url}answer/rate/", form)
        page = words(watcher.get(url))
        assert page.count(f"Round {round} says") == 3
        pseudonyms.append(set(re.findall(r"Rater \d+", page)))

    assert [len(shown) for shown in pseudonyms] == [9, 18]  # One for each rater, item and round.
    assert "The middle of 5, 5 is 5. Left out: 1 unable to rate." in page
    assert "Decided Highest median: “ELISA” (7)" in page
    assert not any(rater.name in page for rater in raters)
    assert findings(Arena.objects.get()) == []
