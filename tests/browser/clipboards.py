"""What Word and Google Docs put on the clipboard, imitated."""

WORD = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta name=Generator content="Microsoft Word 15"><link rel=File-List href="file:///C:/list.xml">
<!--[if gte mso 9]><xml><o:DocumentProperties><o:Author>Someone</o:Author></xml><![endif]-->
<style><!-- p.MsoNormal {margin:0cm} @list l0:level1 {mso-level-text:\\F0B7} --></style></head>
<body lang=EN-GB style='tab-interval:36.0pt'><!--StartFragment-->
<h1><b>What the trials show<o:p></o:p></b></h1>
<p class=MsoNormal>A<span style='font-family:Symbol'>b</span><sub>42</sub> fell <b
style='mso-bidi-font-weight:normal'>in </b><b>both</b> arms, most in <i>APOE</i>4
carriers.<a style='mso-footnote-id:ftn1' href="#_ftn1" name="_ftnref1" title=""><span
class=MsoFootnoteReference><span style='mso-special-character:footnote'><![if !supportFootnotes]><span
class=MsoFootnoteReference>[1]</span><![endif]></span></span></a> See <a
href="https://example.org/trial_(2)">the protocol</a>, *not* <a href="javascript:window.ran=1"
onclick="window.ran=1">this</a>.<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoListParagraphCxSpFirst style='text-indent:-18.0pt;mso-list:l0 level1 lfo1'><![if !supportLists]><span
style='font-family:Symbol'><span style='mso-list:Ignore'>·<span style='font:7.0pt "Times New Roman"'>&nbsp;
</span></span></span><![endif]>Plaque<o:p></o:p></p>
<p class=MsoListParagraphCxSpMiddle style='mso-list:l0 level2 lfo1'><![if !supportLists]><span
style='mso-list:Ignore'>o<span>&nbsp;</span></span><![endif]>by PET<o:p></o:p></p>
<p class=MsoListParagraphCxSpLast style='mso-list:l0 level1 lfo1'><![if !supportLists]><span
style='mso-list:Ignore'>·<span>&nbsp;</span></span><![endif]>Tau<o:p></o:p></p>
<p class=MsoListParagraph style='mso-list:l1 level1 lfo2'><![if !supportLists]><span
style='mso-list:Ignore'>1.<span>&nbsp;</span></span><![endif]>Screen<o:p></o:p></p>
<p class=MsoListParagraph style='mso-list:l1 level1 lfo2'><![if !supportLists]><span
style='mso-list:Ignore'>2.<span>&nbsp;</span></span><![endif]>Treat<o:p></o:p></p>
<table class=MsoTableGrid border=1 style='border-collapse:collapse'>
 <tr><td><p class=MsoNormal><b>Arm</b></p></td><td><p class=MsoNormal><b>mm<sup>3</sup></b></p></td></tr>
 <tr><td rowspan=2><p class=MsoNormal>High</p><p class=MsoNormal>dose</p></td><td><p>1 | 2</p></td></tr>
 <tr><td><p class=MsoNormal>3</p></td></tr>
</table>
<p class=MsoNormal><img src="file:///C:/clip_image002.png" onerror="window.ran=1"></p>
<script>window.ran=1</script>
<div style='mso-element:footnote-list'><![if !supportFootnotes]><br clear=all><hr align=left size=1><![endif]>
<div style='mso-element:footnote' id=ftn1><p class=MsoFootnoteText><a style='mso-footnote-id:ftn1'
href="#_ftnref1" name="_ftn1"><span class=MsoFootnoteReference>[1]</span></a> A <i>post hoc</i> group.</p></div></div>
<!--EndFragment--></body></html>"""  # noqa: E501

FROM_WORD = r"""# What the trials show

Aβ<sub>42</sub> fell **in both** arms, most in *APOE*&NoBreak;4 carriers.[^1] See [the protocol](https://example.org/trial_%282%29), \*not\* this.

- Plaque
  - by PET
- Tau

1. Screen
2. Treat

| Arm | mm<sup>3</sup> |
| --- | --- |
| High dose | 1 \| 2 |
|  | 3 |

[^1]: A *post hoc* group.

"""  # noqa: E501


def _run(words, weight=400, style="normal", align="baseline"):
    look = f"font-weight:{weight};font-style:{style};text-decoration:none;vertical-align:{align}"
    return f'<span style="font-size:11pt;{look};white-space:pre-wrap;">{words}</span>'


def _item(words):
    return f'<li dir="ltr" aria-level="1"><p dir="ltr" role="presentation">{_run(words)}</p></li>'


def google_docs(image):
    raised = '<span style="font-size:0.6em;vertical-align:super;">2+</span>'
    return (
        '<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1">'
        f'<h2 dir="ltr">{_run("Against")}</h2><p dir="ltr">{_run("Ca")}{_run(raised)}'
        f"{_run(' rose ')}{_run('only ', 700)}{_run('in vitro', 700, 'italic')}"
        f"{_run(', by $x_1$, ')}"
        f'<a href="https://www.google.com/url?q=https://example.org/a&amp;sa=D">{_run("here")}</a>'
        f"{_run('.')}</p><br><ol>{_item('First')}<ul>{_item('inner')}</ul>{_item('Second')}</ol>"
        f'<p><span><img alt="Three bars" src="data:image/png;base64,{image}"></span></p></b>'
    )


FROM_GOOGLE_DOCS = """## Against

Ca<sup>2+</sup> rose **only *in vitro***, by $x_1$, [here](https://example.org/a).

1. First
   - inner
2. Second

![Three bars](figure:"""
