"""The figure in the amyloid debate. Its numbers are those of the three papers' abstracts."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

# The difference from placebo in CDR-SB, with its 95% interval.
TRIALS = [
    ("Lecanemab, Clarity AD", -0.45, -0.67, -0.23),
    ("Donanemab, TRAILBLAZER-ALZ 2", -0.70, -0.95, -0.45),
    ("Gantenerumab, GRADUATE I", -0.31, -0.66, 0.05),
    ("Gantenerumab, GRADUATE II", -0.19, -0.55, 0.17),
]
ALT = (
    "Forest plot of four trials. Lecanemab and donanemab slow decline by 0.45 and 0.70 points. "
    "The two gantenerumab trials slow it by 0.31 and 0.19, with intervals that include zero."
)
CAPTION = (
    "Difference from placebo in CDR-SB, with 95% intervals, at 18 months for the first two and "
    "116 weeks for the others. For donanemab it was a secondary endpoint, here in the whole "
    "population. Drawn for this example from the three papers."
)
INK, GREY, TEAL = "#1d2129", "#565d69", "#0b6b63"
WIDTH, HEIGHT, ZERO, PER_POINT, EACH, AXIS = 1280, 460, 1080, 560, 74, 350


def differences() -> bytes:
    """As a PNG. It is drawn at twice its size on the page, so that its edges are smooth."""
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(27)

    def x(points: float) -> float:
        return ZERO + points * PER_POINT

    pen.line([(ZERO, 20), (ZERO, AXIS)], GREY, 2)
    pen.line([(x(-1), AXIS), (x(0.25), AXIS)], GREY, 2)
    for tick in (-1, -0.75, -0.5, -0.25, 0, 0.25):
        pen.line([(x(tick), AXIS), (x(tick), AXIS + 10)], GREY, 2)
        pen.text((x(tick), AXIS + 18), f"{tick:g}", GREY, font, "mt")
    pen.text((ZERO, AXIS + 62), "Less decline on the drug", GREY, font, "rt")
    for row, (name, estimate, low, high) in enumerate(TRIALS):
        y = 62 + row * EACH
        pen.text((24, y), name, INK, font, "lm")
        pen.line([(x(low), y), (x(high), y)], TEAL, 5)
        pen.rectangle([x(estimate) - 11, y - 11, x(estimate) + 11, y + 11], TEAL)
    image.save(drawn := BytesIO(), "PNG")
    return drawn.getvalue()
