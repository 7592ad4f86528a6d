"""Pulls jobs from a site, runs them, and posts what happened."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from arena.base import archives
from arena.base.refusals import Refusal
from benchmarks.judges.runner.protocol import REPEATS, Results, RunnerJob, TestAttempt, TestInput
from benchmarks.judges.runner.sandbox import Limits, Sandbox

SECONDS = 120


class Unreachable(Refusal):
    """It may pass."""


class Runner:
    def __init__(self, site: str, token: str, sandbox: Sandbox) -> None:
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(base_url=f"{site}/api/v1", headers=headers, timeout=SECONDS)
        self.site, self.sandbox = site, sandbox

    def take_one(self) -> str:
        """What was done, or nothing if there is no job."""
        self.sandbox.check()
        if (given := self._json("/runner/jobs").get("job")) is None:
            return ""
        job = RunnerJob.model_validate(given)
        try:
            results = self._results(job, self._send("GET", f"/runner/jobs/{job.key}/work").content)
            self._json(f"/runner/jobs/{job.key}", json=results.model_dump())
        except Refusal as refusal:
            if refusal.code != "overtaken":
                raise
            return f"{job.key[:8]}: {refusal.message}"
        return f"{job.key[:8]}: {results.problem or f'ran {len(job.tests)} tests'}"

    def _results(self, job: RunnerJob, work: bytes) -> Results:
        try:
            if hashlib.sha256(work).hexdigest() != job.sha256:
                raise Refusal("damaged", "The entry was damaged on its way.")
            self.sandbox.check(job.command[0])
            with TemporaryDirectory(prefix="crux-runner-") as folder:
                for name, content in archives.files_in(work, job.name).items():
                    (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
                    path.chmod(0o700)
                return Results(tests=[self._attempts(job, one, Path(folder)) for one in job.tests])
        except Refusal as refusal:
            return Results(problem=refusal.message[:300])
        except OSError as error:
            return Results(problem=f"{error.strerror}.")

    def _attempts(self, job: RunnerJob, test: TestInput, entry: Path) -> list[TestAttempt]:
        limits, attempts = Limits(job.seconds, job.megabytes), list[TestAttempt]()
        while len(attempts) < REPEATS and not (attempts and attempts[-1].ended == "timed out"):
            attempts.append(self.sandbox.run([*job.command, *test.args], entry, test.input, limits))
        return attempts

    def _json(self, path: str, **sent: Any) -> dict[str, Any]:
        return _object(self._send("POST", path, **sent), self.site)

    def _send(self, method: str, path: str, **sent: Any) -> httpx.Response:
        try:
            response = self.http.request(method, path, **sent)
        except httpx.HTTPError:
            raise Unreachable("unreachable", f"{self.site} could not be reached.") from None
        if response.status_code >= 500 or response.status_code == 429:
            raise Unreachable("unreachable", f"{self.site} answered {response.status_code}.")
        if response.status_code != 200:
            problem = _object(response, self.site)
            raise Refusal(str(problem.get("code")), str(problem.get("message")))
        return response


def _object(response: httpx.Response, site: str) -> dict[str, Any]:
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        raise Refusal("no-site", f"{site} does not answer as a Crux site does.") from None
