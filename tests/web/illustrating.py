"""Images, and an exchange of arguments to put them in."""

import io
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from arena.base.figure_marks import FigureMark
from arena.process.actions import answering
from arena.setup.actions.mechanisms import install
from tests.cast import Running

EXCHANGE = (Path(__file__).parents[1] / "mechanisms" / "exchange.toml").read_text()


def chart(form="PNG", colour="navy", size=(480, 200), **options):
    image, written = Image.new("RGB", size, "white"), io.BytesIO()
    for place, height in enumerate((60, 110, 170)):
        ImageDraw.Draw(image).rectangle(
            (60 + 130 * place, 190 - height, 150 + 130 * place, 190), colour
        )
    image.save(written, form, **options)
    return written.getvalue()


def sent(content, name="chart.png"):
    return SimpleUploadedFile(name, content)


def exchange(people, source=EXCHANGE, **terms):
    install(source)
    seating = {"theorist": [people.theorist], "skeptic": [people.skeptic]}
    return Running(people, "exchange", seating, **terms)


def figure(run, person, alt="Three rising bars", caption="Decline by dose", **drawn):
    upload = answering.upload_figure(actor=person, arena=run.arena, file=sent(chart(**drawn)))
    return FigureMark(upload.digest, alt, caption)
