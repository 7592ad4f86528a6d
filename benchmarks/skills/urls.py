from django.urls import path

from benchmarks.skills.views import benchmarks, dividends, gold, skills

SKILL, GOLD = "skills/<int:skill>/", "skills/gold/<int:gold>/"
BENCHMARK = "skills/benchmarks/<int:arena>/"

urlpatterns = [
    path("skills/", skills.index, name="skills"),
    path("skills/new/", skills.register, name="register_skill"),
    path(SKILL, skills.page, name="skill"),
    path(f"{SKILL}revise/", skills.revise, name="revise_skill"),
    path(f"{SKILL}settings/", skills.configure, name="configure_skill"),
    path(f"{SKILL}use/", skills.use, name="use_skill"),
    path(f"{SKILL}admit/", skills.admit, name="admit_skill"),
    path(f"{SKILL}review/", skills.review, name="review_skill"),
    path("skills/gold/", gold.index, name="gold_sets"),
    path("skills/gold/new/", gold.new, name="new_gold_set"),
    path(GOLD, gold.page, name="gold_set"),
    path(f"{GOLD}add/", gold.add, name="add_batch"),
    path(f"{GOLD}curator/", gold.change_curator, name="change_curator"),
    path(f"{GOLD}tasks/", gold.tasks, name="gold_tasks"),
    path(f"{GOLD}tasks/<int:task>/confirm/", gold.confirm, name="confirm_task"),
    path(f"{GOLD}tasks/<int:task>/retire/", gold.retire, name="retire_task"),
    path("skills/start/", benchmarks.start, name="start_benchmark"),
    path("skills/appeal/", benchmarks.appeal, name="appeal_benchmarks"),
    path(BENCHMARK, benchmarks.record, name="benchmark"),
    path(f"{BENCHMARK}adopt/", benchmarks.adopt, name="adopt_patch"),
    path("arenas/<int:arena>/attempts/", benchmarks.exhibit, name="attempts"),
    path("skills/dividends/", dividends.index, name="dividends"),
    path("skills/dividends/award/", dividends.award, name="award_dividend"),
]
