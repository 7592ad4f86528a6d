"""A made-up trial report, and a writer of small PDFs."""

from io import BytesIO

import pikepdf

JATS = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS v1.0//EN" "JATS-archivearticle1.dtd">
<article><front><article-meta>
<title-group><article-title>Tea for sleep</article-title></title-group>
<abstract><sec><title>Results</title><p>Tea shortened the time to sleep.</p></sec></abstract>
</article-meta></front><body>
<sec><title>Methods</title>
<p>We measured body mass index (BMI), headache and the time to sleep.</p>
<p>Earlier trials [<xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref>] were small,
and were run in 2003<sup><xref ref-type="bibr">3</xref></sup> or later.<sup>4,5</sup> Each cup held
10<sup>5</sup> cells per m<sup>2</sup> of leaf, from 12&nbsp;000 plants.</p></sec>
<sec><title>Results</title><sec><title>Sleep</title>
<p>The difference was −0.42 hours (95% CI 0.1–0.9; p &lt; 0.05) over 14 nights.
Tea did not significantly reduce waking in the “first” week.
The placebo-controlled effect on dreams was insignificant, and the dose was harmless.</p>
<p>Tea was not bitter, but coffee kept people awake. In ER− tumours ≥5% of cells grew.
The median stay was 13 [12–15] days<table-wrap><label>Table 1</label>
<caption><p>Cups drunk</p></caption><table><tr><th>Arm</th><th>Day</th><th>Night</th></tr>
<tr><td>Tea</td><td>12</td><td>3<sup>a</sup></td></tr></table></table-wrap> in both arms.</p>
</sec><sec><title>Harms</title>
<p>BMI was lower with tea than with water (p = 0.01).</p>
<p>No difference in headaches was seen between the arms (p = 0.8).</p></sec></sec>
</body><back><ref-list><ref><article-title>Tea cures everything</article-title></ref></ref-list>
</back></article>"""


def pdf(*pages, **saving):
    """Each page is a list of lines, in which ^ begins and ends a superscript."""
    document = pikepdf.new()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = pikepdf.Dictionary({key: pikepdf.Name(name) for key, name in font.items()})
    for lines in pages:
        page = document.add_blank_page()
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        drawn = [
            " ".join(
                f"/F {7 if index % 2 else 10} Tf {4 * (index % 2)} Ts ({part}) Tj"
                for index, part in enumerate(line.split("^"))
            )
            for line in lines
        ]
        page.Contents = document.make_stream(f"BT 14 TL 50 700 Td {' T* '.join(drawn)} ET".encode())
    document.save(file := BytesIO(), **saving)
    return file.getvalue()
